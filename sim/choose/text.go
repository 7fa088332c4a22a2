package choose

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
)

// verdict is the answer in one sentence.
func (a Answer) verdict() string {
	if a.Pick != "" {
		return "Use " + string(a.Pick) + "."
	}
	var conflicts, sentences []string
	for _, c := range a.conflicts {
		// Our criteria are for queues, so they cannot say all that an event service lacks.
		if slices.ContainsFunc(c, func(n Need) bool { return n.eventService() != "" }) {
			sentences = append(sentences, fmt.Sprintf("For %s you need %s, and for %s, %s.",
				c[0].Label, listOffers(c[0].MetBy), c[1].Label, listOffers(c[1].MetBy)))
		} else {
			conflicts = append(conflicts, c.String())
		}
	}
	if conflicts != nil {
		sentences = slices.Insert(sentences, 0, "No single service offers "+strings.Join(conflicts, ", or ")+".")
	}
	return strings.Join(sentences, " ")
}

func (c conflict) String() string {
	if len(c) == 1 {
		return c[0].Label
	}
	return "both " + c[0].Label + " and " + c[1].Label
}

// details says how large the pick must be, or what else would do.
func (a Answer) details() string {
	switch {
	case a.messagingUnits > 0:
		return "It needs " + capacityInWords(a.messagingUnits) + "."
	case a.costs != nil && len(a.others) > 0:
		return strings.TrimSpace(listOffers(a.others) + " would also do. " + a.costs.saving())
	case a.Pick == storage && slices.Contains(a.others, basic): // CH-COST-8
		return "Nothing here calls for more than a plain queue. " +
			"Any tier of Service Bus would also do, and Basic can cost less than Storage."
	case len(a.others) > 0:
		return listOffers(a.others) + " would also do."
	}
	return ""
}

// saving names an offer that costs less than the pick, or is "".
func (c *costTable) saving() string {
	switch cheapest := c.cheapest(); {
	case cheapest.Offer == c.Offers[0].Offer:
		return ""
	case c.PremiumCheaperAbove > 0:
		return "Premium costs less if the month's average is above " + rateInWords(c.PremiumCheaperAbove) + "."
	default:
		return string(cheapest.Offer) + " costs less."
	}
}

// table has a line for each offer's cost.
func (c *costTable) table() string {
	var labels, amounts []string
	var labelWidth, amountWidth int
	for _, cost := range c.Offers {
		label, amount := string(cost.Offer), text.Dollars(cost.PerMonth)
		if cost.MessagingUnits > 0 {
			label += ", " + text.Plural(cost.MessagingUnits, "unit")
		}
		labels, amounts = append(labels, label), append(amounts, amount)
		labelWidth, amountWidth = max(labelWidth, len(label)), max(amountWidth, len(amount))
	}
	var b strings.Builder
	for i := range labels {
		b.WriteString("  " + text.PadRight(labels[i], labelWidth) + "  " + text.PadLeft(amounts[i], amountWidth) + "\n")
	}
	return b.String()
}

// listOffers lists offers as alternatives, saying "Service Bus" once.
func listOffers(offers []Offer) string {
	var words []string
	for i, o := range offers {
		words = append(words, string(o))
		if i > 0 && offers[i-1].tier() != "" {
			words[i] = strings.TrimPrefix(words[i], "Service Bus ")
		}
	}
	return text.List(words, "or")
}

// WriteText writes the answer for a terminal of that width.
func (a Answer) WriteText(w io.Writer, width int) error {
	var b strings.Builder
	paragraph := func(first, s string) {
		for _, line := range text.Wrap(s, width-len(first)) {
			b.WriteString(first + line + "\n")
			first = strings.Repeat(" ", len(first))
		}
	}
	paragraph("", a.verdict())
	paragraph("", a.details())
	if len(a.assumptions) > 0 {
		paragraph("", "This assumes "+text.List(a.assumptions, "and")+".")
	}
	if a.costs != nil {
		b.WriteString("\n")
		paragraph("", "A whole month at this rate and size, at the prices of "+a.costs.PricesDate+":")
		b.WriteString(a.costs.table())
	}
	if a.Pick == "" {
		b.WriteString("\nThe usual ways round it:\n")
		for _, sentences := range a.workarounds() {
			paragraph("- ", sentences)
		}
	}
	for _, need := range a.needs {
		metBy := listOffers(need.MetBy)
		if len(need.MetBy) == 0 {
			metBy = "none"
		} else if len(need.MetBy) >= len(anyQueue) && slices.Equal(need.MetBy[:len(anyQueue)], anyQueue) {
			metBy = listOffers(append([]Offer{"any queue"}, need.MetBy[len(anyQueue):]...))
		}
		b.WriteString("\n")
		paragraph("", text.Capital(need.Label)+": "+metBy)
		for line := range strings.SplitSeq(need.Reason, "\n") {
			paragraph("  ", line)
		}
		b.WriteString("  " + need.Source + "\n")
		if need.Scenario != "" {
			b.WriteString("  See it: simulate run " + need.Scenario + "\n")
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

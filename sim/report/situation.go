package report

import (
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/report/internal/page"
)

// situation says what is simulated, before any figure: the file's about, what each variant is, and what was changed.
func (r *Run) situation() []page.Block {
	blocks := []page.Block{page.Prose(r.scenario().About), r.variantTerms()}
	if len(r.Changes) > 0 {
		blocks = append(blocks, page.Paragraph(page.Plain("Changed for this run: "+strings.Join(r.Changes, ", ")+".")))
	}
	return blocks
}

// variantTerms describes each variant in the file's words. One that the file does not describe gets its settings.
func (r *Run) variantTerms() page.Prose {
	const maxUndescribed, maxWidth = 12, 150
	var terms []page.Term
	for i, v := range r.Variants {
		term := page.Term{Name: quoted(v.Scenario.Variant), Markdown: v.Scenario.VariantAbout}
		if term.Markdown == "" {
			isInAbout := strings.Contains(r.scenario().About, "**"+v.Scenario.Variant+"**")
			if isInAbout || len(r.Variants) == 1 || len(r.Variants) > maxUndescribed {
				continue
			}
			term.Text = text.Truncate(DescribeSettings(r.Settings, i), maxWidth)
		}
		if term.Markdown != "" || term.Text != "" {
			terms = append(terms, term)
		}
	}
	return page.Terms(terms)
}

// DescribeSettings says how the variant at an index differs from the others, as the words after its name.
func DescribeSettings(settings []Setting, variant int) string {
	var set, unset []string
	for _, s := range settings {
		if value := s.Values[variant]; value != "" {
			set = append(set, s.Path+"="+value)
		} else {
			unset = append(unset, s.Path)
		}
	}
	switch {
	case set != nil:
		return "has " + text.List(set, "and") + "."
	case unset != nil:
		return "does not set " + text.List(unset, "or") + "."
	}
	return ""
}

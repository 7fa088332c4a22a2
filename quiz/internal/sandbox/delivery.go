package sandbox

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// message is what is remembered of one that was sent.
type message struct {
	to         *model.EntityDefinition
	sent       sim.Sent
	hasID      bool        // its sender chose its MessageId
	deliveries []*delivery // the latest of each copy to each client
	fate       model.Event // the last that ended a copy, or the send
}

// delivery is a message that a client has received.
type delivery struct {
	*sim.Message
	client    *client
	receipt   string // on Storage
	ended     string // how the client settled it, such as "completed"
	replaced  bool   // the client has received the same copy again
	forgotten bool   // the client has crashed
}

// remember notes that a client has received a message.
func (w *world) remember(c *client, m *sim.Message) *delivery {
	d, sent := &delivery{Message: m, client: c}, w.messages[m.Number-1]
	sent.deliveries = slices.DeleteFunc(sent.deliveries, func(old *delivery) bool {
		same := old.client == c && old.Entity.ID == m.Entity.ID
		old.replaced = same && (old.Copy == m.Copy && old.LockedUntil != 0 || old.ended != "" || old.forgotten)
		return old.replaced
	})
	sent.deliveries, c.deliveries = append(sent.deliveries, d), append(c.deliveries, d)
	if m.Entity.Service == model.Storage {
		w.nameReceipt(d)
	}
	return d
}

// nameReceipt gives a delivery's new pop receipt a short name. Azure's are opaque.
func (w *world) nameReceipt(d *delivery) {
	if old := w.receipts[d.receipt]; old != nil {
		old.replaced = true
	}
	d.receipt = "r" + strconv.Itoa(len(w.receipts)+1)
	w.receipts[d.receipt] = &delivery{Message: d.Receipt(), client: d.client, receipt: d.receipt}
}

var numberRange = regexp.MustCompile(`^#?(\d{1,9})(?:(?:-|–|\.\.)#?(\d{1,9}))?$`)

func isNumber(w word) bool {
	return !w.quoted && numberRange.MatchString(strings.Split(w.text, ",")[0])
}

// namesMessage reports whether a word is a message's number, and not the name of an entity such as 2024.
func (w *world) namesMessage(first word) bool { return isNumber(first) && w.Entity(first.text) == nil }

// readNumbers reads words such as 1, #2, 4-6 and 7,8.
func (st *step) readNumbers(words []word) (numbers []int, _ error) {
	for item := range strings.FieldsSeq(strings.ReplaceAll(joinWords(words), ",", " ")) {
		match := numberRange.FindStringSubmatch(item)
		if match == nil {
			return nil, mistake("%s is not the number of a message. For example: %s", quote(item), st.verb.lastExample())
		}
		first, _ := strconv.Atoi(match[1])
		last, _ := strconv.Atoi(cmp.Or(match[2], match[1]))
		switch {
		case first > last:
			return nil, mistake("Write the lower number first: %d-%d.", last, first)
		case len(st.messages) == 0:
			return nil, cannot("There is no message #%d. No message has been sent yet.", last)
		case first < 1 || last > len(st.messages):
			return nil, cannot("There is no message #%d. The messages are numbered from #1 to #%d.", min(first*last, last), len(st.messages))
		case len(numbers)+last-first >= maxCount:
			return nil, cannot("One command takes %s messages at most.", text.Count(maxCount))
		}
		for n := first; n <= last; n++ {
			numbers = append(numbers, n)
		}
	}
	if len(numbers) == 0 {
		return nil, st.usage()
	}
	return numbers, nil
}

// heldAll finds the deliveries that a command such as "complete 1 2" is about. An entity may follow the numbers.
func (st *step) heldAll() (all []*delivery, _ error) {
	st.skipWord(0, "message")
	if n := len(st.args); n > 1 && !isNumber(st.args[n-1]) && !st.has("from") && st.lookUp(st.args[n-1].text) != nil {
		st.settings = append(st.settings, setting{key: "from", word: st.args[n-1]})
		st.skipWord(n-2, "from", "in")
		st.args = st.args[:len(st.args)-1]
	}
	numbers, err := st.readNumbers(st.args)
	if err != nil {
		return nil, err
	}
	for _, n := range numbers {
		d, err := st.held(n)
		if err != nil {
			return nil, err
		}
		all = append(all, d)
	}
	return all, nil
}

// heldFirst finds the one delivery that a command's first word names.
func (st *step) heldFirst() (*delivery, error) {
	numbers, err := st.readNumbers(st.args[:min(len(st.args), 1)])
	if err != nil {
		return nil, err
	}
	if len(numbers) > 1 {
		return nil, mistake("%s takes one message.", st.verb.name)
	}
	return st.held(numbers[0])
}

// held chooses among the deliveries of a message. It asks rather than guess between two that are both unsettled.
func (st *step) held(number int) (*delivery, error) {
	if name, given := st.value("popReceipt"); given {
		return st.heldByReceipt(number, name)
	}
	var from *model.EntityDefinition
	if name, given := st.value("from"); given {
		var err error
		if from, err = st.find(name); err != nil {
			return nil, err
		}
	}
	all := keep(st.messages[number-1].deliveries, func(d *delivery) bool {
		return st.mayMean(d.client) && (from == nil || d.Entity.ID == from.ID)
	})
	known := keep(all, func(d *delivery) bool { return !d.forgotten })
	if len(known) == 0 {
		return nil, st.notReceived(number, from, len(all) > 0)
	}
	known = prefer(known, func(d *delivery) bool { return d.client.name == you })
	known = prefer(known, func(d *delivery) bool { return d.ended == "" })
	known = prefer(known, func(d *delivery) bool { return d.IsHeld() })
	first := known[0]
	if i := slices.IndexFunc(known, func(d *delivery) bool { return d.client != first.client }); i >= 0 && first.IsHeld() {
		return nil, mistake("Both %s and %s have received #%d. Say which: add as=%[1]s or as=%[2]s.", first.client.name,
			known[i].client.name, number)
	}
	live := keep(known, func(d *delivery) bool { return d.IsHeld() && (d.LockedUntil > st.Now() || d.Entity.RequiresSession) })
	if len(live) == 0 {
		return known[len(known)-1], nil
	}
	if i := slices.IndexFunc(live, func(d *delivery) bool { return d.Entity.ID != live[0].Entity.ID }); i >= 0 {
		return nil, mistake("#%d is locked in two places. Say which: add from=%s or from=%s.",
			number, shortName(live[0].Entity.Name), shortName(live[i].Entity.Name))
	}
	return live[0], nil
}

func (st *step) heldByReceipt(number int, name string) (*delivery, error) {
	kept := st.receipts["r"+strings.TrimPrefix(strings.ToLower(name), "r")]
	if kept == nil || kept.Number != number {
		return nil, cannot("#%d has had no pop receipt %s.", number, quote(name))
	}
	for _, d := range st.messages[number-1].deliveries {
		if d.receipt == kept.receipt && !d.forgotten && st.mayMean(d.client) {
			return d, nil
		}
	}
	borrowed := &delivery{Message: kept.Receipt(), client: kept.client, receipt: kept.receipt}
	if c := st.findClient(st.actorName()); st.has("as") && c != nil {
		borrowed.client = c
	}
	return borrowed, nil
}

func (st *step) notReceived(number int, from *model.EntityDefinition, crashed bool) error {
	who, where := &client{name: st.actorName()}, ""
	if from != nil {
		where = " from " + place(from.Name)
	}
	if crashed {
		return cannot("The program forgot #%d when it crashed. Receive it again first.", number)
	}
	return cannot(who.subject("{have|has} not received #%d%s. Receive it first."), number, where)
}

func keep[T any](all []T, fits func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !fits(item) })
}

// prefer keeps the items that fit, or all if none does.
func prefer[T any](all []T, fits func(T) bool) []T {
	if kept := keep(all, fits); len(kept) > 0 {
		return kept
	}
	return all
}

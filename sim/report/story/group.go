package story

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/ordered"
)

// Bounds on the length of a story. What is left out is counted.
const (
	maxSameID      = 3
	maxDescendants = 10
	maxLinks       = 3
)

// messageRef is a message to tell. Its id names it in every variant; its offer number singles it out if the id is shared.
type messageRef struct {
	id    string
	offer uint64 // 0: not known
}

// messageGroup is the messages that share the id asked for, with those that handlers send because of them.
type messageGroup struct {
	messageRef
	count    int // messages seen with the id
	lineages []*lineage
	similar  string // an id that the user may have meant
	// startedLate says that earlier events went unseen. Only the very offer is then told, as others cannot be counted.
	startedLate bool

	// How "ID#7" is read, in case no message has that very id.
	baseID         string
	nth, baseCount int
}

// lineage is one message and its descendants, in the order of their offers.
type lineage struct {
	number   int // among those with its id, from 1
	messages []*messageLog
	cutShort bool
}

func newMessageGroup(ref messageRef) *messageGroup {
	g := &messageGroup{messageRef: ref}
	if i := strings.LastIndexByte(ref.id, '#'); i > 0 && ref.offer == 0 {
		g.baseID = ref.id[:i]
		g.nth, _ = strconv.Atoi(ref.id[i+1:]) // 0 matches nothing
	}
	return g
}

// admit starts a log if the offer belongs in the group.
func (g *messageGroup) admit(run *runStats, offer *model.Event) *messageLog {
	for _, l := range g.lineages {
		parent := slices.IndexFunc(l.messages, func(m *messageLog) bool { return m.send.offer.Offer == offer.Parent })
		if parent < 0 {
			continue
		}
		if len(l.messages) > maxDescendants {
			l.cutShort = true
			return nil
		}
		m := newMessageLog(run, offer, l.messages[parent])
		l.messages = append(l.messages, m)
		return m
	}
	wanted := false
	switch {
	case g.startedLate:
		wanted = g.messageRef == messageRef{offer.Message, offer.Offer}
	case offer.Message == g.id:
		g.count++
		wanted = g.count <= maxSameID || offer.Offer == g.offer
	case g.nth > 0 && offer.Message == g.baseID:
		g.baseCount++
		wanted = g.baseCount == g.nth
	case g.similar == "" && g.count == 0 && resembles(g.id, offer.Message):
		g.similar = offer.Message
	}
	if !wanted {
		return nil
	}
	m := newMessageLog(run, offer, nil)
	g.lineages = append(g.lineages, &lineage{number: g.count, messages: []*messageLog{m}})
	return m
}

// told chooses among the messages with the id: all if they are few, else the one that was picked, or else the first few.
func (g *messageGroup) told() []*lineage {
	i := slices.IndexFunc(g.lineages, func(l *lineage) bool { return l.messages[0].send.offer.Offer == g.offer })
	if i >= 0 && g.count > maxSameID {
		return g.lineages[i : i+1]
	}
	return g.lineages
}

func (g *messageGroup) story() (s Story, outcomes []outcome) {
	lineages := g.told()
	if len(lineages) == 0 && g.startedLate {
		return Story{Ending: "The events of this message were not kept."}, nil
	} else if len(lineages) == 0 {
		return Story{Ending: "No message with this id is sent."}, nil
	}
	for _, l := range lineages {
		for i, m := range l.messages {
			title, label := g.titleAndLabel(l, i, len(lineages) > 1)
			if len(s.Parts) == 0 {
				title = ""
			}
			s.Parts = append(s.Parts, partsOf(m.send.root, title)...)
			if i == 0 || !m.awaitsNobody() {
				outcomes = append(outcomes, m.outcomes()...)
			}
			if i == 0 || m.worst().worseThan(OutOfOrder) {
				s.addRemarks(m, label, ending{m}.remarks())
			}
		}
		s.addRemarks(l.messages[0], "", l.remarks())
		if len(l.repeats()) > 0 {
			outcomes = append(outcomes, outcome{fate: SentTwice})
		}
	}
	first := lineages[0].messages[0]
	if len(s.Links) == 0 {
		s.Links, s.generalLink = []Link{ending{first}.generalPage()}, true
	}
	s.Ending += describeTries(lineages)
	if g.count > len(lineages) {
		s.Ending += fmt.Sprintf(" %s messages share this id; %s#N tells the Nth.", text.Count(g.count), g.id)
	}
	s.Ending = text.Safe(strings.TrimPrefix(s.Ending, " "))
	s.Links = ordered.Distinct(s.Links)
	s.Links = s.Links[:min(len(s.Links), maxLinks)]
	s.Fates = ordered.Distinct(convert(outcomes, func(o outcome) Fate { return o.fate }))
	slices.Sort(s.Fates)
	return s, outcomes
}

// addRemarks adds remarks to the ending, followed by their cures.
func (s *Story) addRemarks(m *messageLog, label string, remarks []remark) {
	var sentences, cures []string
	for _, r := range remarks {
		if r.text != "" {
			sentences = append(sentences, r.text)
		}
		if r.page != (Link{}) {
			s.Links = append(s.Links, r.page)
		}
		for _, p := range r.problems {
			if !m.run.noCures {
				cures = append(cures, s.addCures(curesFor(m, p))...)
			}
		}
	}
	if all := ordered.Distinct(append(sentences, cures...)); len(all) > 0 {
		s.Ending += " " + label + strings.Join(all, " ")
	}
}

// addCures adds the alternatives that the story does not have yet, and returns their sentences.
func (s *Story) addCures(alternatives []model.Cure) (sentences []string) {
	for _, c := range alternatives {
		if slices.ContainsFunc(s.Cures, func(other Cure) bool { return other.Text == c.Text && slices.Equal(other.Set, c.Set) }) {
			continue
		}
		sentence := c.Text
		if len(sentences) > 0 {
			sentence = "Or " + strings.ToLower(sentence[:1]) + sentence[1:]
		}
		s.Cures, sentences = append(s.Cures, Cure{Cure: c}), append(sentences, sentence)
	}
	return sentences
}

// titleAndLabel gives a message the title of its part, and the label of its sentences in the ending.
func (g *messageGroup) titleAndLabel(l *lineage, i int, idIsShared bool) (title, label string) {
	send := l.messages[i].send
	switch id, at := send.offer.Message, units.FormatMoment(send.offer.At); {
	case i > 0 && id == g.id:
		return "The copy that " + send.name + " sends at " + at, "The copy sent at " + at + ": "
	case i > 0:
		return id + ", which " + send.name + " sends", id + ": "
	case idIsShared:
		return fmt.Sprintf("Message %d with this id", l.number), fmt.Sprintf("Message %d: ", l.number)
	}
	return "", ""
}

// repeats finds the sends that were stored although an earlier delivery of their parent had stored one like it.
func (l *lineage) repeats() (again []*sendLog) {
	var stored []*sendLog
	for _, m := range l.messages {
		send := m.send
		if send.sentIn == nil || len(m.copies) == 0 {
			continue
		}
		if slices.ContainsFunc(stored, func(earlier *sendLog) bool {
			return earlier.sentIn != send.sentIn && earlier.sentIn.copy == send.sentIn.copy && earlier.to == send.to
		}) {
			again = append(again, send)
		}
		stored = append(stored, send)
	}
	return again
}

// remarks sums up the messages that handlers sent, where their own fates do not.
func (l *lineage) remarks() (all []remark) {
	var replies []time.Duration
	for _, m := range l.messages[1:] {
		if m.roundTrip >= 0 {
			replies = append(replies, m.roundTrip)
		}
		if m.send.rolledBack {
			all = append(all, remarkOf(transactionsPage, "What the unfinished run sent was rolled back with its transaction."))
		}
	}
	if len(replies) == 1 {
		all = append(all, remarkOf(payloadsPage, "The reply came after "+topology.Span(replies[0])+"."))
	} else if len(replies) > 1 {
		last := topology.Span(slices.Max(replies))
		all = append(all, remarkOf(payloadsPage, fmt.Sprintf("%d replies came, the last after %s.", len(replies), last)))
	}
	for _, send := range l.repeats() {
		head := "Its handler sent to " + send.to.Name + " again when it came back: "
		if send.sentIn.copy.onStorage() || send.to.Service == model.Storage {
			all = append(all, remarkOf(comparedPage, head+"Storage queues have neither transactions nor duplicate detection."))
		} else {
			all = append(all, remarkOf(transactionsPage,
				head+"only a transaction makes a send and a completion one step (transaction).", send.sentIn.problem(sentAgain)))
		}
	}
	handled := slices.DeleteFunc(slices.Clone(l.messages), func(m *messageLog) bool { return m.parent != nil && m.awaitsNobody() })
	last := handled[len(handled)-1]
	if last.parent != nil && !l.cutShort && len(all) == 0 && len(last.successes) > 0 && !last.worst().worseThan(OutOfOrder) {
		all = append(all, remark{text: "The last message that follows from it is done at " + units.FormatMoment(last.doneAt) + "."})
	}
	if l.cutShort {
		all = append(all, remark{text: "More messages follow from these, and are left out."})
	}
	return all
}

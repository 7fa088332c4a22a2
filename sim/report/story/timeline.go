package story

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

const (
	maxFullDeliveries = 3 // of one copy that are told in full, besides the last
	maxCopies         = 12
)

// line is a step that later events may still add to or take back.
type line struct {
	at    time.Duration
	order int    // within its message
	text  string // "" once taken back
	note  string // a further sentence
	kind  lineKind
}

// lineKind is what a line is about, so that deliveries that go the same way can be recognised. Lines of the zero kind
// are left out of that comparison.
type lineKind struct {
	event model.EventKind
	cause model.Cause
}

// timeline holds the lines of a send or of one copy. It sums up repeated deliveries in one line, so a message that is
// delivered without end takes constant space.
type timeline struct {
	lastOrder *int // shared by all timelines of one message
	lines     []*line

	deliveries     int
	deliveryStart  int        // where the latest delivery begins in lines
	lastKinds      []lineKind // of the latest delivery that is told in full
	fullDeliveries int
	summary        *line // stands for the deliveries from summaryFrom on
	summaryFrom    int
	summaryVaries  bool
}

// addPlain adds a line that tells no event of its own.
func (t *timeline) addPlain(at time.Duration, sentence string) *line {
	*t.lastOrder++
	l := &line{at: at, order: *t.lastOrder, text: sentence}
	t.lines = append(t.lines, l)
	return l
}

func (t *timeline) add(e *model.Event, format string, args ...any) *line {
	l := t.addPlain(e.At, fmt.Sprintf(format, args...))
	l.kind = lineKind{e.Kind, e.Cause}
	return l
}

// repeats reports whether an event has the cause of a line, with no line of the message in between.
func (t *timeline) repeats(l *line, e *model.Event) bool {
	return l != nil && l.kind.cause == e.Cause && l.order == *t.lastOrder
}

// beginDelivery moves the previous delivery into the summary, if it went like the one before or too many are told.
func (t *timeline) beginDelivery() {
	if previous := t.lines[t.deliveryStart:]; t.deliveries > 0 && len(previous) > 0 {
		var kinds []lineKind
		for _, l := range previous {
			if l.kind != (lineKind{}) && l.text != "" {
				kinds = append(kinds, l.kind)
			}
		}
		if same := slices.Equal(kinds, t.lastKinds); same || t.fullDeliveries >= maxFullDeliveries {
			t.summarize(previous[0], same)
		} else {
			t.lastKinds, t.summary = kinds, nil
			t.fullDeliveries++
		}
	}
	t.deliveries++
	t.deliveryStart = len(t.lines)
}

func (t *timeline) summarize(first *line, same bool) {
	t.lines = t.lines[:t.deliveryStart]
	if t.summary == nil {
		t.summary, t.summaryFrom, t.summaryVaries = &line{at: first.at, order: first.order}, t.deliveries, false
		t.lines = append(t.lines, t.summary)
	}
	t.summaryVaries = t.summaryVaries || !same
	switch n := t.deliveries - t.summaryFrom + 1; {
	case n == 1 && same:
		t.summary.text = "The next delivery goes the same way"
	case n == 1:
		t.summary.text = "One more delivery does not finish it"
	case t.summaryVaries:
		t.summary.text = text.Count(n) + " more deliveries do not finish it"
	default:
		t.summary.text = "The next " + text.Count(n) + " deliveries go the same way"
	}
}

// partsOf lays out a copy and those made from it. A single further copy goes on in the same part; several get one each.
func partsOf(c *copyLog, title string) (parts []Part) {
	lines := slices.Clone(c.lines)
	for len(c.next) == 1 {
		c = c.next[0]
		lines = append(lines, c.lines...)
	}
	var lastAt time.Duration
	if steps := stepsOf(lines); len(steps) > 0 {
		parts, lastAt = []Part{{text.Safe(title), steps}}, steps[len(steps)-1].At
	}
	// A copy whose retries reach other subscriptions comes after the copies that those got first.
	var plain, spreading []*copyLog
	for _, next := range c.next {
		if slices.ContainsFunc(next.next, func(n *copyLog) bool { return n.isRetry }) {
			spreading = append(spreading, next)
		} else {
			plain = append(plain, next)
		}
	}
	for i, next := range append(plain, spreading...) {
		if len(parts) > maxCopies {
			rest := Step{At: lastAt, Text: text.Count(len(c.next)-i) + " more are left out"}
			return append(parts, Part{Title: "Other copies", Steps: []Step{rest}})
		}
		parts = append(parts, partsOf(next, copyTitle(next, c.next))...)
	}
	return parts
}

func stepsOf(lines []*line) (steps []Step) {
	slices.SortFunc(lines, func(a, b *line) int { return cmp.Compare(a.order, b.order) })
	lastTime := ""
	for _, l := range lines {
		if l.text == "" {
			continue
		}
		step := Step{At: l.at, Text: text.Safe(l.text)}
		if l.note != "" {
			step.Text += ". " + text.Safe(l.note)
		}
		if moment := units.FormatMoment(l.at); moment != lastTime {
			step.Time, lastTime = moment, moment
		}
		steps = append(steps, step)
	}
	return steps
}

func copyTitle(c *copyLog, siblings []*copyLog) string {
	alike := slices.DeleteFunc(slices.Clone(siblings), func(other *copyLog) bool { return other.entity != c.entity })
	if len(alike) == 1 {
		return "The copy in " + c.entity.Name
	}
	title := fmt.Sprintf("Copy %d in %s", slices.Index(alike, c)+1, c.entity.Name)
	if c.rule != "" {
		title += ", by rule " + c.rule
	}
	return title
}

package sandbox

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"
)

// report collects sentences about messages. Messages of which the same is said share one sentence.
type report struct {
	entries []*entry
	byText  map[string]*entry
}

type entry struct {
	at      time.Duration
	format  string
	args    []string
	numbers []int
	paras   []text.Para // in place of the three above
}

// add says something of one message. The format's first verb takes the messages, and it may have {singular|plural}.
func (r *report) add(at time.Duration, number int, format string, args ...string) {
	key := at.String() + format + strings.Join(args, "\x00")
	e := r.byText[key]
	if e == nil {
		if r.byText == nil {
			r.byText = map[string]*entry{}
		}
		e = &entry{at: at, format: format, args: args}
		r.byText[key], r.entries = e, append(r.entries, e)
	}
	e.numbers = append(e.numbers, number)
}

func (r *report) addText(at time.Duration, paras ...text.Para) {
	r.entries = append(r.entries, &entry{at: at, paras: paras})
}

// paragraphs gives the sentences in order of time, and leaves out the end of a long report.
func (r *report) paragraphs() (paras []text.Para) {
	const most = 12
	slices.SortStableFunc(r.entries, func(a, b *entry) int { return cmp.Compare(a.at, b.at) })
	for i, e := range r.entries {
		switch {
		case i == most-1 && len(r.entries) > most:
			return append(paras, text.Literal(text.Faint, "%s more things happened. Type show to see the result.",
				text.Count(len(r.entries)-i)))
		case e.paras != nil:
			paras = append(paras, e.paras...)
		default:
			args := []any{list(e.numbers)}
			for _, arg := range e.args {
				args = append(args, arg)
			}
			paras = append(paras, text.Literal(text.Normal, agree(len(e.numbers), e.format), args...))
		}
	}
	return paras
}

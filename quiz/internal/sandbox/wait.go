package sandbox

import (
	"time"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// readTime reads the words of a time. A number alone is seconds.
func (st *step) readTime() (time.Duration, error) {
	st.skipWord(0, "for")
	if len(st.args) == 0 {
		return 0, st.usage()
	}
	written := joinWords(st.args)
	if shortClock.MatchString(written) {
		return 0, ambiguousTime(written)
	}
	if quantity.MatchString(written) {
		written += "s"
	}
	d, err := parseTime(written)
	switch {
	case err != nil:
		return 0, sentenceError(err)
	case d < time.Millisecond:
		return 0, mistake("Give a time of 1ms or more, such as 30s.")
	case st.Now()+d > model.MaxDuration:
		return 0, cannot("The sandbox's clock stops at %s.", span(model.MaxDuration))
	}
	return d, nil
}

func (st *step) wait() error {
	d, err := st.readTime()
	if err != nil {
		return err
	}
	before := st.Now()
	st.Wait(d)
	var r report
	st.addEvents(&r)
	st.addExpired(&r, before)
	for service, until := range st.downTill {
		if before < until && until <= st.Now() {
			r.addText(until, text.Literal(text.Normal, "%s is up again at %s.", model.Service(service).Title(), clock(until)))
		}
	}
	if st.said = r.paragraphs(); len(st.said) == 0 {
		st.say("The time is %s. Nothing happened.", clock(st.Now()))
	}
	return nil
}

// addExpired tells of the messages that have passed their time to live, but that the service has not yet removed.
func (st *step) addExpired(r *report, since time.Duration) {
	for _, e := range st.list() {
		if st.Census(e.Name).Total() > mostListed {
			continue
		}
		for _, m := range st.Contents(e.Name) {
			if st.isExpired(m) && m.ExpiresAt > since {
				r.add(m.ExpiresAt, m.Number, "%s expired at %s. {It|They} can stay in %s until a receive removes {it|them}.",
					clock(m.ExpiresAt), e.Name)
			}
		}
	}
}

func (w *world) isExpired(m *sim.Message) bool {
	return m.ExpiresAt <= w.Now() && m.State != model.Locked
}

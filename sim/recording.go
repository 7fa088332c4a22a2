package sim

import (
	"context"
	"time"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/ledger"
	"example.com/queuelab/sim/model"
)

// Recording is a [Source] that keeps its events in memory. Its figures are worked out from those events alone.
type Recording struct {
	events []model.Event
	end    time.Duration
}

// Add appends an event. The events must be those of a source, with its announcements.
func (r *Recording) Add(e model.Event) {
	if e.Fields != nil {
		e.Fields = e.Fields.Clone()
	}
	r.events = append(r.events, e)
	r.ExtendTo(e.At)
}

// ExtendTo says that the run has lasted at least until t, though nothing more may have happened.
func (r *Recording) ExtendTo(t time.Duration) { r.end = max(r.end, t) }

// Seekable implements [Source].
func (r *Recording) Seekable() bool { return true }

// Open implements [Source]. The stream has the events that were added before.
func (r *Recording) Open(observe func(model.Event)) (Stream, error) {
	p := &replay{Recording: *r, observe: observe, tally: NewTally()}
	for len(p.events) > 0 && p.events[0].At == 0 && p.events[0].Kind.IsAnnouncement() {
		p.playNext()
	}
	return p, nil
}

// replay is a stream of a recording. It drops the events that it has played.
type replay struct {
	Recording
	observe func(model.Event)
	tally   *Tally
	now     time.Duration
}

func (p *replay) playNext() {
	p.tally.Add(p.events[0])
	p.observe(p.events[0])
	p.events = p.events[1:]
}

func (p *replay) RunUntil(ctx context.Context, t time.Duration) error {
	for len(p.events) > 0 && p.events[0].At <= t {
		if err := ctx.Err(); err != nil {
			return err
		}
		p.playNext()
	}
	p.now = max(p.now, min(t, p.end))
	return p.tally.ledger.Err()
}

func (p *replay) Next() time.Duration {
	switch {
	case p.Done():
		return model.Never
	case len(p.events) == 0:
		return p.end
	}
	return p.events[0].At
}

func (p *replay) Now() time.Duration             { return p.now }
func (p *replay) Done() bool                     { return len(p.events) == 0 && p.now == p.end }
func (p *replay) Result() (*model.Result, error) { return p.tally.Result(p.now) }
func (p *replay) Close() error                   { return nil }

// Tally works out a run's figures from its events alone. Its memory grows with the number of messages.
type Tally struct {
	encoder history.Encoder
	log     history.Log
	ledger  *ledger.Ledger
}

// NewTally returns a tally that has had no event.
func NewTally() *Tally {
	t := &Tally{}
	t.ledger = ledger.New(t.encoder.SessionName)
	t.ledger.FollowWork(t.encoder.MessageID)
	return t
}

// Add takes the next event of a [Source].
func (t *Tally) Add(e model.Event) {
	t.log.Clear()
	t.encoder.Encode(&e, &t.log)
	t.ledger.Read(&t.log)
}

// Result returns the figures at a time that no event is after, having checked that they account for every message.
func (t *Tally) Result(end time.Duration) (*model.Result, error) { return t.ledger.Result(end, nil) }

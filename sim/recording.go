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
	p := &replay{Recording: *r, observe: observe}
	p.ledger = ledger.New(p.encoder.SessionName)
	p.ledger.FollowWork(p.encoder.MessageID)
	for len(p.events) > 0 && p.events[0].At == 0 && p.events[0].Kind.IsAnnouncement() {
		p.playNext()
	}
	return p, nil
}

// replay is a stream of a recording. It drops the events that it has played.
type replay struct {
	Recording
	observe func(model.Event)
	encoder history.Encoder
	log     history.Log
	ledger  *ledger.Ledger
	now     time.Duration
}

func (p *replay) playNext() {
	p.log.Clear()
	p.encoder.Encode(&p.events[0], &p.log)
	p.ledger.Read(&p.log)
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
	return p.ledger.Err()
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
func (p *replay) Result() (*model.Result, error) { return p.ledger.Result(p.now, nil) }
func (p *replay) Close() error                   { return nil }

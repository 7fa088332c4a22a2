package sim

import (
	"context"
	"time"

	"example.com/queuelab/sim/model"
)

// Source is where stories and the player get a run's events. The events begin with [model.EventStart], and announce
// each entity, rule and client before any other event names it.
type Source interface {
	// Open begins at the first event. Events go to observe as the stream is advanced.
	Open(observe func(model.Event)) (Stream, error)
	// Seekable reports whether Open may be called again, for the same events. A running program cannot be read twice.
	Seekable() bool
}

// Stream is one reading of a [Source]. Its methods are those of [Simulation].
type Stream interface {
	RunUntil(ctx context.Context, t time.Duration) error
	Now() time.Duration
	Next() time.Duration
	Done() bool
	Result() (*model.Result, error)
	Close() error
}

// SourceOf returns the source that plays a scenario. Its streams are of type [*Simulation].
func SourceOf(scenario *model.Scenario, seed uint64, options ...Option) Source {
	return &scenarioSource{scenario, seed, options}
}

type scenarioSource struct {
	scenario *model.Scenario
	seed     uint64
	options  []Option
}

func (scenarioSource) Seekable() bool { return true }

func (s scenarioSource) Open(observe func(model.Event)) (Stream, error) {
	run, err := Start(s.scenario, s.seed, append([]Option{ObserveAll(observe)}, s.options...)...)
	if err != nil {
		return nil, err // and not a Stream that holds a nil pointer
	}
	return run, nil
}

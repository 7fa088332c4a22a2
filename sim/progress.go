package sim

import (
	"context"
	"time"
)

// Progress says how far a run has come.
type Progress struct {
	Variant    string
	Now        time.Duration // simulated
	Sent       int64         // messages that producers have offered
	Unfinished int64         // messages that a client or a broker still has
	Recorded   bool          // it is read, not simulated, and Unfinished is not known
}

type progressKey struct{}

// WithProgress returns a context under which every run calls report after each few tens of thousands of events. Runs
// that take place at once call it from their own goroutines.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// ProgressOf returns the function that [WithProgress] gave the context, or nil. It is for a [Source] that is no simulation.
func ProgressOf(ctx context.Context) func(Progress) {
	report, _ := ctx.Value(progressKey{}).(func(Progress))
	return report
}

// checkFor returns what a run calls after each batch of records: it reports progress, and says whether to stop.
func (s *Simulation) checkFor(ctx context.Context) func() error {
	report := ProgressOf(ctx)
	if report == nil {
		return ctx.Err
	}
	const batchesInReport = 128
	batches := 0
	return func() error {
		batches++
		if batches%batchesInReport == 0 {
			sent, unfinished := s.world.Clients.Offered(), int64(s.world.Service.Messages.Len())
			report(Progress{Variant: s.variant, Now: s.Now(), Sent: sent, Unfinished: unfinished})
		}
		return ctx.Err()
	}
}

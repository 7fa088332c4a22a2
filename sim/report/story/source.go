package story

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// defaultVariant is the name of a run that has none.
const defaultVariant = "default"

// scenarioSource adds what a run's events do not say.
type scenarioSource struct {
	sim.Source
	scenario *model.Scenario
}

func sourcesOf(variants []*model.Scenario, seed uint64) []sim.Source {
	return convert(variants, func(s *model.Scenario) sim.Source {
		return scenarioSource{sim.SourceOf(s, seed, sim.SkipIdlePolls()), s}
	})
}

// sourceReader reads one variant's events, as often as its source allows.
type sourceReader struct {
	source   sim.Source
	variant  string
	several  bool // there are other variants, so an error must name this one
	follower *Follower
	window   *eventWindow // what is left of the only reading, if the source cannot seek
	found    *examples
	end      time.Duration
	result   *model.Result // only of a scenario
}

func readersOf(sources []sim.Source) []*sourceReader {
	return convert(sources, func(source sim.Source) *sourceReader {
		r := &sourceReader{source: source, variant: defaultVariant, several: len(sources) > 1, follower: newFollower()}
		if s, ok := source.(scenarioSource); ok { // A run that cannot start announces no name.
			r.variant = s.scenario.Variant
		}
		return r
	})
}

// read passes every event to observe, which must fill in known.
func (r *sourceReader) read(ctx context.Context, observe func(model.Event), known *topology.Topology) error {
	stream, err := r.source.Open(observe)
	if err == nil {
		err = errors.Join(stream.RunUntil(ctx, model.Never), stream.Close())
	}
	if err == nil {
		r.end = stream.Now()
	}
	if r.isSimulated() && err == nil {
		r.result, err = stream.Result() // It checks that every message is accounted for.
	}
	if r.result != nil {
		study.Reclaim(r.result)
	}
	r.variant = cmp.Or(known.Variant, r.variant)
	if err != nil && r.several {
		return fmt.Errorf("variant %s: %w", r.variant, err)
	}
	return err
}

func (r *sourceReader) findExamples(ctx context.Context) (*examples, error) {
	finder := newExampleFinder()
	observe := finder.observe
	if !r.source.Seekable() {
		r.window = newEventWindow(finder, r.follower)
		observe = r.window.observe
	}
	err := r.read(ctx, observe, finder.known)
	finder.end()
	r.found = &finder.examples
	return r.found, err
}

// followAll follows the same messages in each variant.
func followAll(ctx context.Context, readers []*sourceReader, refs ...messageRef) ([]*Follower, error) {
	if err := readEach(ctx, readers, func(ctx context.Context, r *sourceReader) error { return r.follow(ctx, refs) }); err != nil {
		return nil, err
	}
	return convert(readers, func(r *sourceReader) *Follower { return r.follower }), nil
}

func (r *sourceReader) follow(ctx context.Context, refs []messageRef) error {
	if r.window != nil {
		r.window.flush(refs)
	} else {
		r.follower.groups = convert(refs, newMessageGroup)
		if err := r.read(ctx, r.follower.Observe, r.follower.run.Topology); err != nil {
			return err
		}
	}
	r.follower.End(r.end)
	return nil
}

// readEach plays scenarios on all cores. Other sources may share a file, so they take turns.
func readEach(ctx context.Context, readers []*sourceReader, read func(context.Context, *sourceReader) error) error {
	if !slices.ContainsFunc(readers, func(r *sourceReader) bool { return !r.isSimulated() }) {
		work := func(ctx context.Context, i int) (struct{}, error) { return struct{}{}, read(ctx, readers[i]) }
		return study.InOrder(ctx, len(readers), work, func(int, struct{}) {})
	}
	for _, r := range readers {
		if err := read(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

func (r *sourceReader) isSimulated() bool {
	_, ok := r.source.(scenarioSource)
	return ok
}

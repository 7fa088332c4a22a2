package story

import (
	"context"

	"example.com/queuelab/sim/model"
)

// Search is [Pick] for a caller that runs the variants anyway. By listening to those runs it saves one of each.
type Search struct {
	variants []*model.Scenario
	seed     uint64
	finders  []*exampleFinder // by variant; nil for one that was not listened to
}

// NewSearch returns a search that has heard nothing.
func NewSearch(variants []*model.Scenario, seed uint64) *Search {
	return &Search{variants, seed, make([]*exampleFinder, len(variants))}
}

// Listener returns what must get the events of a variant's run on its own seed, the announcements too; it needs no idle polls.
// It is nil if that is not the seed of the search. Different variants may be listened to at once.
func (s *Search) Listener(variant int) func(model.Event) {
	if s.variants[variant].Seed != s.seed {
		return nil
	}
	s.finders[variant] = newExampleFinder()
	return s.finders[variant].observe
}

// Pick returns the chapters, once the runs that were listened to have ended.
func (s *Search) Pick(ctx context.Context) ([]Chapter, error) {
	readers := readersOf(sourcesOf(s.variants, s.seed))
	for i, finder := range s.finders {
		if finder != nil {
			finder.end()
			readers[i].found = &finder.examples
		}
	}
	return pickWith(ctx, readers, nil)
}

package story

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/ordered"
)

// Pick chooses one message of each bad fate, and the slowest, and tells each under every variant. A message that
// shows several fates serves for them all. It runs each variant twice, and returns nothing if no message is sent.
func Pick(ctx context.Context, variants []*model.Scenario, seed uint64) ([]Chapter, error) {
	return PickFrom(ctx, sourcesOf(variants, seed))
}

// PickFrom is [Pick] for any sources of events, each taken as a variant. Any examples that it is given come first.
//
// A source that cannot seek is read once, and its latest 200,000 events are kept in memory. In a longer run, a message
// is chosen only if its fate shows within that many events of its send. It is still told to its end.
func PickFrom(ctx context.Context, sources []sim.Source, first ...Example) ([]Chapter, error) {
	return pickWith(ctx, readersOf(sources), first)
}

// pickWith reads the sources whose examples are not known yet, and tells those of all.
func pickWith(ctx context.Context, readers []*sourceReader, first []Example) ([]Chapter, error) {
	unread := slices.DeleteFunc(slices.Clone(readers), func(r *sourceReader) bool { return r.found != nil })
	slices.Reverse(unread)
	err := readEach(ctx, unread, func(ctx context.Context, r *sourceReader) error {
		_, err := r.findExamples(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return tellExamples(ctx, readers, first)
}

// Example is a message that the caller has chosen, by the Message and the Offer of its events.
type Example struct {
	Message string
	Offer   uint64
}

// Picker is [PickFrom] for one run that cannot seek, whose events the caller passes on as they happen.
type Picker struct {
	reader *sourceReader
	finder *exampleFinder
}

// NewPicker returns a picker that has had no event.
func NewPicker() *Picker {
	p := &Picker{&sourceReader{follower: newFollower()}, newExampleFinder()}
	p.reader.found, p.reader.window = &p.finder.examples, newEventWindow(p.finder, p.reader.follower)
	return p
}

// Observe takes the run's next event.
func (p *Picker) Observe(e model.Event) { p.reader.window.observe(e) }

// End says when the run ended, and returns its chapters. Those of the examples come first, if their events were kept.
// It can be called once.
func (p *Picker) End(at time.Duration, first ...Example) []Chapter {
	first = slices.DeleteFunc(slices.Clone(first), func(e Example) bool { return !p.finder.canTell(messageRef{e.Message, e.Offer}) })
	p.reader.end = at
	p.finder.end()
	chapters, _ := tellExamples(context.Background(), []*sourceReader{p.reader}, first) // Nothing is read, so nothing fails.
	return chapters
}

// tellExamples tells what the readers have found.
func tellExamples(ctx context.Context, readers []*sourceReader, first []Example) ([]Chapter, error) {
	all, slowestIn := examples{byOutcome: map[outcome]messageRef{}, latency: -1}, ""
	for _, r := range slices.Backward(readers) { // so that the first variant's examples win
		found := r.found
		maps.Copy(all.byOutcome, found.byOutcome)
		all.first = cmp.Or(found.first, all.first)
		if found.latency >= all.latency {
			all.slowest, all.latency, all.onlyOne, slowestIn = found.slowest, found.latency, found.onlyOne, r.variant
		}
	}
	if all.first.offer == 0 {
		return nil, nil
	}
	outcomes := slices.SortedFunc(maps.Keys(all.byOutcome), outcome.compare)
	last := cmp.Or(all.slowest, all.first)
	chosen := convert(first, func(e Example) messageRef { return messageRef{e.Message, e.Offer} })
	refs := slices.Concat(chosen, convert(outcomes, func(o outcome) messageRef { return all.byOutcome[o] }), []messageRef{last})
	followers, err := followAll(ctx, readers, ordered.Distinct(refs)...)
	if err != nil {
		return nil, err
	}

	var chapters []Chapter
	shown := map[outcome]bool{}
	add := func(ref messageRef) *Chapter {
		chapter, shows := chapterOf(followers, ref)
		for _, o := range shows {
			shown[o] = true
		}
		i := slices.IndexFunc(chapters, func(c Chapter) bool { return reflect.DeepEqual(c, chapter) })
		if i < 0 {
			i, chapters = len(chapters), append(chapters, chapter)
		}
		return &chapters[i]
	}
	for _, ref := range chosen {
		add(ref)
	}
	for _, o := range outcomes {
		// A crashed worker may have held a message that was gone already, which only its story shows.
		if !shown[o] && (o.fate != Stuck || isStuck(followers, all.byOutcome[o])) {
			add(all.byOutcome[o])
		}
	}
	if all.slowest.offer != 0 && !all.onlyOne {
		add(last).markSlowest(slowestIn, len(readers) > 1)
	} else if len(chapters) == 0 {
		add(last)
	}
	return chapters, nil
}

func (c *Chapter) markSlowest(variant string, several bool) {
	c.Heading = strings.TrimSuffix(c.Heading, " "+Done.String())
	if !strings.HasSuffix(c.Heading, ":") {
		c.Heading += ";"
	}
	c.Heading += " the slowest"
	if several {
		c.Heading += " in " + text.Safe(variant)
	}
}

func isStuck(followers []*Follower, ref messageRef) bool {
	_, outcomes := chapterOf(followers, ref)
	return slices.Contains(outcomes, outcome{fate: Stuck})
}

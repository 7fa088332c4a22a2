package watch

import (
	"math"
	"time"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// maxPrerunEvents bounds the preruns of all variants together, to a second or so.
const maxPrerunEvents = 4_000_000

// preview is what is known of a run before it is played. It fixes the speed, the scales and the rows, so that they do
// not change on the screen.
type preview struct {
	variant   string
	expect    []model.Expectation
	isPartial bool          // the run was not seen to its end
	length    time.Duration // a guess, if it is partial
	changes   int           // instants at which the picture changes
	result    *model.Result
	counts    map[string]*stateCounts   // by entity
	metrics   map[string]*model.Metrics // see valueOf
}

// stateCounts says how many copies an entity has in each state, and the most that it has had.
type stateCounts struct{ now, peak [stateCount]int }

// realTimePreview is for a run that cannot be read ahead. It is taken to be a busy minute, which plays in real time.
func realTimePreview() *preview {
	return &preview{length: time.Minute, changes: 60, result: &model.Result{}}
}

func (p *preview) peak(entity string, state model.State) int {
	if counts := p.counts[entity]; counts != nil {
		return counts.peak[state]
	}
	return 0
}

// reading is one pass through a source, without drawing.
type reading struct {
	source    sim.Source
	names     *topology.Topology
	maxEvents int
	observe   func(model.Event)
	finish    func(b *playback, isWhole bool)
}

// readAhead does each reading in turn, as a job, and then calls done.
func (p *player) readAhead(readings []reading, done func()) {
	if len(readings) == 0 {
		done()
		return
	}
	r := readings[0]
	left := r.maxEvents
	b := newPlayback(r.source, r.names, nil, func(e model.Event) {
		if e.Definition == nil {
			left--
		}
		r.observe(e)
	})
	p.job = &job{label: "Looking ahead", cancel: b.close, run: func(timeIsUp deadline) bool {
		if finished := b.runAll(p.ctx, func() bool { return left <= 0 }, timeIsUp); !finished {
			return false
		}
		r.finish(b, left > 0)
		p.cancelJob()
		p.readAhead(readings[1:], done)
		return true
	}}
}

// prerun makes a preview from a run's events.
type prerun struct {
	changeCounter
	preview preview
}

// startPreruns previews each source in turn, and then starts to play.
func (p *player) startPreruns() {
	var readings []reading
	for _, source := range p.sources {
		r := &prerun{preview: preview{counts: map[string]*stateCounts{}}}
		readings = append(readings, reading{
			source: source, names: topology.New(), maxEvents: maxPrerunEvents / len(p.sources), observe: r.observe,
			finish: func(b *playback, _ bool) { p.previews = append(p.previews, r.finish(b)) },
		})
	}
	p.firstRun = &readings[0].names.RunDefinition
	p.readAhead(readings, func() {
		if len(p.sources) > 1 && !p.options.InOrder {
			p.shown = choosePair(p.focus, p.previews)
		}
		p.replayTo(p.options.At)
	})
}

func (r *prerun) observe(e model.Event) {
	r.countChange(&e)
	if e.From == e.To {
		return
	}
	counts := r.preview.counts[e.Entity]
	if counts == nil {
		counts = &stateCounts{}
		r.preview.counts[e.Entity] = counts
	}
	counts.now[e.From]--
	counts.now[e.To]++
	counts.peak[e.To] = max(counts.peak[e.To], counts.now[e.To])
}

func (r *prerun) finish(b *playback) *preview {
	p := &r.preview
	p.result, p.length, p.changes = b.result(), b.now(), r.changes
	p.variant, p.expect, p.isPartial = b.topology.Variant, b.topology.Expect, !b.ended()
	if p.isPartial {
		p.length = guessLength(b.topology, p.length)
	}
	return p
}

// guessLength is for a run that has been seen only up to a time.
func guessLength(t *topology.Topology, seen time.Duration) time.Duration {
	if t.Until != model.Never {
		return t.Until
	}
	length := max(engine.Add(seen, seen), time.Second)
	for _, producer := range t.Producers {
		if end := lastSend(producer); end != model.Never {
			length = max(length, end)
		}
	}
	return length
}

func lastSend(p *model.Producer) time.Duration {
	if len(p.Times) > 0 {
		return p.Times[len(p.Times)-1]
	}
	span, left := model.Never, math.Inf(1)
	if p.Count > 0 {
		left = float64(p.Count)
	}
	if p.Every > 0 {
		span = seconds(left * p.Every.Seconds())
	}
	if len(p.Stages) > 0 {
		span = 0
	}
	for _, stage := range p.Stages {
		if sent := stage.Rate * stage.For.Seconds(); sent < left {
			span, left = engine.Add(span, stage.For), left-sent
			continue
		}
		span = engine.Add(span, seconds(left/stage.Rate))
		break
	}
	return engine.Add(p.Start, min(span, p.For))
}

package watch

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

const maxPanes = 2

// pane is one variant on the screen.
type pane struct {
	*playback
	*runView
}

// job is simulating that may take longer than a frame.
type job struct {
	label  string
	run    func(deadline) bool // does a part, and reports whether the job is finished
	cancel func()              // may be nil
}

// player holds the clock, and all that the keys change.
type player struct {
	ctx      context.Context
	options  Options
	sources  []sim.Source
	seekable bool                 // all sources are
	firstRun *model.RunDefinition // of the first source, which gives the title
	previews []*preview           // one for each source
	shown    []int                // indexes of sources, left to right
	panes    []pane
	crashes  []crash

	situation string
	focus     model.Focus
	figures   []model.FocusFigure // that show the point of the panes; none if the runs cannot be read ahead

	isPaced    bool  // the tour sets the speed
	tour       *tour // for the panes; nil until it is planned
	showsSteps bool  // in place of the notes, since the tour has played to here
	sighted    *stop // see lookOut

	clock       time.Duration
	speed       float64
	speedChosen bool
	paused      bool
	job         *job
	quit        bool

	targetIndex int // see crashTarget
	scroll      int
	notice      string // replaces the key hints until the next key
	overlay     overlay
}

func allSeekable(sources []sim.Source) bool {
	return !slices.ContainsFunc(sources, func(s sim.Source) bool { return !s.Seekable() })
}

func newPlayer(ctx context.Context, sources []sim.Source, options Options) *player {
	p := &player{
		ctx: ctx, options: options, sources: sources, seekable: allSeekable(sources),
		shown: []int{0, 1}[:min(len(sources), maxPanes)], paused: options.Paused, speed: options.Speed, speedChosen: options.Speed > 0,
	}
	if s := scenarioOf(sources[0]); s != nil {
		p.situation, p.focus = firstParagraph(s.About), s.Focus
	}
	if p.seekable {
		p.isPaced = !p.speedChosen && options.At == 0
		p.startPreruns()
		return p
	}
	for range sources {
		p.previews = append(p.previews, realTimePreview())
	}
	p.replayTo(options.At)
	return p
}

func (p *player) shownPreviews() (runs []*preview) {
	for _, source := range p.shown {
		runs = append(runs, p.previews[source])
	}
	return runs
}

func (p *player) close() {
	p.cancelJob()
	for _, pane := range p.panes {
		pane.close()
	}
}

func (p *player) cancelJob() {
	if p.job != nil && p.job.cancel != nil {
		p.job.cancel()
	}
	p.job = nil
}

func (p *player) failure() error {
	for _, pane := range p.panes {
		if pane.err != nil && len(p.sources) > 1 {
			return fmt.Errorf("variant %s: %w", pane.Variant, pane.err)
		} else if pane.err != nil {
			return pane.err
		}
	}
	return nil
}

func (p *player) ended() bool {
	return len(p.panes) > 0 && !slices.ContainsFunc(p.panes, func(pane pane) bool { return !pane.ended() })
}

func (p *player) playing() bool { return !p.paused && p.overlay == nil && p.job == nil && !p.isOver() }

// length is how long the runs on the screen are expected to be.
func (p *player) length() time.Duration {
	if p.ended() {
		return p.clock
	}
	length := p.clock
	for _, pane := range p.panes {
		length = max(length, pane.preview.length)
	}
	return length
}

// usualSpeed is the one speed at which the runs on the screen take about a minute.
func (p *player) usualSpeed() float64 {
	var length time.Duration
	changes := 0
	for _, run := range p.shownPreviews() {
		length, changes = max(length, run.length), max(changes, run.changes)
	}
	return speedFor(length, changes)
}

// runTime is how much of the run is played in some time of the wall clock.
func (p *player) runTime(wall time.Duration) time.Duration { return seconds(wall.Seconds() * p.speed) }

// tick lets some wall time pass.
func (p *player) tick(elapsed time.Duration, timeIsUp deadline) {
	switch {
	case !p.playing():
	case p.isPaced && p.tour == nil:
		p.planTour()
	default:
		p.play(elapsed, timeIsUp)
	}
	p.work(timeIsUp)
}

func (p *player) work(timeIsUp deadline) {
	for p.job != nil {
		j := p.job
		if finished := j.run(timeIsUp); !finished {
			return
		}
		if p.job == j { // A job may have started another.
			p.job = nil
		}
	}
}

// advance moves the panes on together, an instant at a time. It stops at a time, when found is true, or when it has
// caught up with a live stream. It reports false if the deadline came first.
func (p *player) advance(until time.Duration, found func() bool, timeIsUp deadline) bool {
	for i := 1; !p.ended(); i++ {
		next := until
		for _, pane := range p.panes {
			next = min(next, pane.next())
		}
		if next == model.Never { // Only live streams are left, and "never" is not a time that they can run to.
			next, until = p.clock, p.clock
		}
		reached, present := time.Duration(0), model.Never
		for _, pane := range p.panes {
			pane.runUntil(p.ctx, next)
			reached = max(reached, pane.now())
			if pane.isWaiting() {
				present = min(present, pane.now())
			}
		}
		switch {
		case p.ended():
			p.clock = reached
		case present != model.Never && (present < next || next == until):
			p.clock = present
			return true
		default:
			p.clock = next
		}
		if next == until || found() {
			break
		}
		if i%instantsPerCheck == 0 && timeIsUp() {
			return false
		}
	}
	return true
}

func (p *player) seek(label string, until time.Duration, found func() bool) {
	p.job = &job{label: label, run: func(timeIsUp deadline) bool {
		defer p.relocate(until)
		return p.advance(until, found, timeIsUp)
	}}
}

// seekChange pauses at the next instant that raises a pane's count.
func (p *player) seekChange(label string, count func(pane) int) {
	total := func() (sum int) {
		for _, pane := range p.panes {
			sum += count(pane)
		}
		return sum
	}
	before := total()
	p.paused = true
	p.seek(label, model.Never, func() bool { return total() > before })
}

// replayTo opens the sources that are shown, and runs them to a time. The user's crashes after it are forgotten.
func (p *player) replayTo(t time.Duration) {
	p.close()
	p.crashes = slices.DeleteFunc(p.crashes, func(c crash) bool { return c.at > t })
	p.panes, p.clock = nil, 0
	for _, source := range p.shown {
		view := newRunView(topology.New(), p.previews[source])
		view.skipsOrder = len(p.focus.Figures) > 0 && !slices.ContainsFunc(p.focus.Figures, isAboutOrder)
		observe := func(e model.Event) {
			view.observe(&e)
			p.lookOut(source, view, &e)
		}
		p.panes = append(p.panes, pane{newPlayback(p.sources[source], view.Topology, p.crashes, observe), view})
	}
	if p.seekable && p.figures == nil {
		p.figures = chooseFigures(p.focus, p.shownPreviews())
	}
	if p.firstRun == nil {
		p.firstRun = &p.panes[0].RunDefinition
	}
	if !p.speedChosen {
		p.speed = p.usualSpeed()
	}
	p.seek("Replaying", t, never)
}

// goBack pauses at the latest of the times that the panes give.
func (p *player) goBack(before func(pane, time.Duration) time.Duration) {
	var t time.Duration
	for _, pane := range p.panes {
		t = max(t, before(pane, p.clock))
	}
	if p.clock == 0 {
		p.crashes = nil
	}
	p.paused = true
	p.replayTo(t)
}

func (p *player) restart() {
	p.crashes, p.paused, p.isPaced = nil, false, !p.speedChosen
	p.replayTo(0)
}

// nextVariant puts another variant in a pane, at the same moment of the run.
func (p *player) nextVariant(side int) {
	if len(p.sources) <= len(p.shown) {
		p.notice = "There is no other variant."
		return
	}
	next := p.shown[side]
	for slices.Contains(p.shown, next) {
		next = (next + 1) % len(p.sources)
	}
	p.shown[side], p.figures, p.tour = next, nil, nil
	if p.isOver() {
		p.replayTo(model.Never)
	} else {
		p.replayTo(p.clock)
	}
}

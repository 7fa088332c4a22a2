// Package watch plays a run in the terminal: two variants side by side on one clock.
//
// It opens on the problem beside its fix, and follows one message slowly through the event that matters. A scenario's
// [model.Focus] says which these are. What it leaves out is chosen by reading the runs ahead.
//
// The picture is drawn from a run's events, and its figures are the run's own. Nothing is recorded: going back means
// reading the events again. All of it happens in the caller's goroutine, so a deferred Fini restores the terminal after
// a panic too.
package watch

import (
	"context"
	"errors"
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/story"
)

// Options adjust how a run is played.
type Options struct {
	Seed    uint64 // for the scenarios given to Play
	Color   bool
	Paused  bool          // start paused
	At      time.Duration // start at this time of the run, at a steady speed
	Speed   float64       // simulated seconds a second; 0 slows down and speeds up as the run needs
	Message string        // the id of the message to follow, which the story key also lists first
	InOrder bool          // open on the first two variants, and not on the problem beside its fix
	Back    string        // what the quit key is said to do; "" for "quit"
	// Settings says, by name, how a variant differs from the others. It is shown for one that has no about.
	Settings map[string]string
	// AddCommands, if set, fills in the command of each cure before a story is shown.
	AddCommands func(*story.Chapter)
}

const (
	frameTime = 50 * time.Millisecond
	// workTime bounds the simulating between two reads of the keyboard. A run too heavy for its speed plays slower.
	workTime = 35 * time.Millisecond
)

// Play shows the variants on an initialised screen until the user quits, and leaves the screen open. Ctrl-C makes it
// return [context.Canceled]. If a run that is shown has stopped with an error, it returns that.
func Play(ctx context.Context, screen tcell.Screen, variants []*model.Scenario, options Options) error {
	return PlayFrom(ctx, screen, sourcesOf(variants, options.Seed), options)
}

func sourcesOf(variants []*model.Scenario, seed uint64) (sources []sim.Source) {
	for _, variant := range variants {
		sources = append(sources, variantSource{sim.SourceOf(variant, seed), variant})
	}
	return sources
}

// variantSource announces its title and name even if the run cannot start, so that the error can say which variant failed.
type variantSource struct {
	sim.Source
	scenario *model.Scenario
}

// scenarioOf returns nil for a source that does not play a scenario.
func scenarioOf(source sim.Source) *model.Scenario {
	variant, _ := source.(variantSource)
	return variant.scenario
}

func (s variantSource) Open(observe func(model.Event)) (sim.Stream, error) {
	stream, err := s.Source.Open(observe)
	if err != nil {
		run := &model.RunDefinition{Title: s.scenario.Title, Variant: s.scenario.Variant, Until: s.scenario.Until}
		observe(model.Event{Kind: model.EventStart, Definition: &model.Definition{Run: run}})
	}
	return stream, err
}

// PlayFrom is [Play] for any sources of events.
//
// If a source cannot seek, each is opened only once. Then there can be at most two, the default speed is real time, and
// the user cannot go back or ask for a story. The user can crash a worker if a stream has [sim.Simulation]'s Crash method.
//
// A stream is live if it is not done and its Next is [model.Never]. Its RunUntil must not wait for events. While it has
// none, the clock on the screen follows its Now.
func PlayFrom(ctx context.Context, screen tcell.Screen, sources []sim.Source, options Options) error {
	switch {
	case len(sources) == 0:
		return errors.New("there is no variant to watch")
	case len(sources) > maxPanes && !allSeekable(sources):
		return errors.New("at most two sources can be watched if one of them cannot seek")
	}
	term := tui.Attach(ctx, screen, tui.Theme{Color: options.Color})
	defer term.Detach()
	p := newPlayer(term.PollingContext(), sources, options)
	defer p.close()

	p.draw(term) // The first instant may take a while.
	for last := time.Now(); !p.quit; {
		now := time.Now()
		timeIsUp := after(workTime)
		p.tick(min(now.Sub(last), 4*frameTime), timeIsUp)
		isBehind := timeIsUp()
		if err := term.Context().Err(); err != nil {
			return err
		}
		last = now
		p.draw(term)
		wasPlaying := p.playing()
		switch {
		case p.job != nil || wasPlaying && isBehind:
			term.WakeAfter(0)
		case wasPlaying:
			term.WakeAfter(frameTime - time.Since(now))
		default:
			term.CancelWake()
		}
		p.readKeys(term)
		if !wasPlaying {
			last = time.Now()
		}
	}
	return p.failure()
}

// readKeys waits for an event and handles all that have come, so that a key held down cannot outrun the drawing.
func (p *player) readKeys(term *tui.Terminal) {
	for more := true; more && !p.quit && term.Context().Err() == nil; more = term.HasEvent() {
		event := term.Next()
		if key, ok := event.(*tcell.EventKey); ok {
			p.press(key)
			p.work(after(workTime))
		}
	}
}

// A deadline reports whether it is time to stop simulating and respond to the user.
type deadline func() bool

func after(d time.Duration) deadline {
	start := time.Now()
	return func() bool { return time.Since(start) > d }
}

func never() bool { return false }

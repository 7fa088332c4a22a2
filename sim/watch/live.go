package watch

import (
	"context"
	"sync"
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
)

// liveFrameTime is longer than frameTime, because the clients share the machine.
const liveFrameTime = 100 * time.Millisecond

// Services is a running server, as the live screen uses it. Any call may take long, so the screen never waits for one.
type Services interface {
	// Status gives what no event says: the run's time, and how many tokens it has refused for each cause.
	Status() (now time.Duration, refusedTokens map[model.Cause]int64)
	Result() (*model.Result, error)
	AddFault(model.Fault) error
	Skip(time.Duration) error
	Reset() error
}

// LiveOptions say what the live screen cannot learn from events.
type LiveOptions struct {
	Color   bool
	Title   string
	Command string  // the program that runs against the services; "" if there is none
	Output  *Output // of that program
	// Input takes the lines that the user types for that program. It is nil if the program has another input.
	Input chan<- string
	// Variables are what a client needs to connect, each as its name and its value.
	Variables [][2]string
	// Welcome says what is served and how to connect. A line that is too wide is one that the user may copy.
	Welcome func(width int) string
}

// Live is the picture of services that real clients use.
//
// Each event changes the picture at once, in the services' own goroutine, and none is queued. So a slow terminal delays no
// client, and a flood loses nothing. The screen takes the mutex only to read the picture: never while it writes to the
// terminal, or calls the services.
type Live struct {
	mutex  sync.Mutex
	run    *liveRun
	ending string        // why the run is over; "" while it goes on
	result *model.Result // at the end
}

// NewLive returns a picture that has seen no event.
func NewLive() *Live { return &Live{run: newLiveRun(0)} }

// Observe takes the next event. A second [model.EventStart] begins a new picture.
func (l *Live) Observe(e model.Event, read model.CopyReader) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.ending != "" {
		return
	}
	if e.Kind == model.EventStart {
		l.run = newLiveRun(l.run.number + 1)
	}
	l.run.take(&e, read)
}

// End stops the picture, with the sentence that says why and the last figures, if any. The screen stays until the user quits.
func (l *Live) End(reason string, result *model.Result) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.ending, l.result = reason, result
}

// with calls f while no event can come.
func (l *Live) with(f func(run *liveRun)) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	f(l.run)
}

// poll learns what the events do not say.
func (l *Live) poll(services Services) {
	var asked *liveRun
	l.with(func(run *liveRun) { asked = run })
	now, refused := services.Status()
	l.with(func(run *liveRun) {
		if run == asked && l.ending == "" { // The answers may be those of a run that was reset.
			run.passTime(now)
			run.noteRefusedTokens(refused)
		}
	})
}

// Play shows the picture on an initialised screen until the user quits or ctx ends, and leaves the screen open.
func (l *Live) Play(ctx context.Context, screen tcell.Screen, services Services, options LiveOptions) {
	term := tui.Attach(ctx, screen, tui.Theme{Color: options.Color})
	defer term.Detach()
	p := newLivePlayer(l, services, options)
	go p.callServices(term.Context())
	for !p.quit && term.Context().Err() == nil {
		p.draw(term)
		term.WakeAfter(liveFrameTime)
		for more := true; more && !p.quit && term.Context().Err() == nil; more = term.HasEvent() {
			if key, ok := term.Next().(*tcell.EventKey); ok {
				p.press(key)
			}
		}
	}
}

// callServices makes the calls that the keys ask for, and keeps the clock going.
func (p *livePlayer) callServices(ctx context.Context) {
	ticker := time.NewTicker(liveFrameTime / 2)
	defer ticker.Stop()
	for {
		p.poll(p.services)
		select {
		case call := <-p.calls:
			call()
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

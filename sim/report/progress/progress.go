// Package progress shows in a terminal how far some runs have come.
package progress

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/text"
)

const (
	initialDelay    = 300 * time.Millisecond // Work that ends sooner shows nothing.
	refreshInterval = 100 * time.Millisecond
)

// Line is a line of a terminal that shows progress. It is safe for concurrent use. The zero Line shows nothing.
type Line struct {
	terminal io.Writer
	width    func() int
	start    time.Time

	mu          sync.Mutex
	bar         *progressbar.ProgressBar
	total       int       // of the bar; 0 before there is one
	describedAt time.Time // when the line last described a run
	finishedAt  time.Time // when a run last finished
}

// New returns a Line on a terminal. It asks for the width each time, since the user may resize the window.
func New(terminal io.Writer, width func() int) *Line {
	return &Line{terminal: terminal, width: width, start: time.Now()}
}

// Update shows a bar of finished runs.
func (l *Line) Update(done, total int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.finishedAt = time.Now()
	if time.Since(l.start) < initialDelay || l.terminal == nil {
		return
	}
	if l.total != total {
		l.replaceBar(total, progressbar.OptionShowCount(), progressbar.OptionSetWidth(l.width()/3))
	}
	_ = l.bar.Set(done)
}

// Follow returns a context whose runs describe their progress, whenever no run has finished for a second.
func (l *Line) Follow(ctx context.Context) context.Context {
	if l.terminal == nil {
		return ctx
	}
	return sim.WithProgress(ctx, l.describe)
}

func (l *Line) describe(run sim.Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.start) < initialDelay || time.Since(l.finishedAt) < time.Second || time.Since(l.describedAt) < refreshInterval {
		return
	}
	l.describedAt = time.Now()
	const unknownTotal, spinnerWidth = -1, 6
	if l.total != unknownTotal {
		l.replaceBar(unknownTotal, progressbar.OptionSetElapsedTime(false), progressbar.OptionSetSpinnerChangeInterval(0))
	}
	description := fmt.Sprintf("%s simulated: %s sent, %s unfinished",
		text.Duration(run.Now), text.Count(run.Sent), text.Count(run.Unfinished))
	if run.Recorded {
		description = fmt.Sprintf("%s read: %s sent", text.Duration(run.Now), text.Count(run.Sent))
	}
	if run.Variant != "default" {
		description += " in " + text.Safe(run.Variant)
	}
	l.bar.Describe(text.Truncate(description, l.width()-spinnerWidth))
}

func (l *Line) replaceBar(total int, options ...progressbar.Option) {
	if l.bar != nil {
		_ = l.bar.Clear()
	}
	l.total = total
	l.bar = progressbar.NewOptions(total, append(options,
		progressbar.OptionSetWriter(l.terminal), progressbar.OptionThrottle(refreshInterval), progressbar.OptionClearOnFinish())...)
}

// Clear erases the line.
func (l *Line) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bar != nil {
		_ = l.bar.Clear()
	}
}

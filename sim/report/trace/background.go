package trace

import (
	"errors"
	"io"
	"sync"
	"time"
)

const (
	// maxUnwritten bounds the bytes that wait for the disk. docs/reports.md states it.
	maxUnwritten = 64 << 20
	flushEvery   = 100 * time.Millisecond
)

// ErrTooSlow says that a [Background] has stopped, because too much was waiting to be written.
var ErrTooSlow = errors.New("the disk has fallen 64 MB behind")

// Background is an output whose Write never waits, for a caller that holds the service's lock. After its first failure
// it takes nothing more, so what it has written has no gap.
type Background struct {
	mutex     sync.Mutex
	unwritten []byte
	err       error

	closing, closed chan struct{}
}

// NewBackground returns an output that keeps what it is given until Start.
func NewBackground() *Background {
	return &Background{closing: make(chan struct{}), closed: make(chan struct{})}
}

// Write takes all of p, or none of it.
func (b *Background) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.err == nil && len(b.unwritten)+len(p) > maxUnwritten {
		b.err = ErrTooSlow
	}
	if b.err != nil {
		return 0, b.err
	}
	b.unwritten = append(b.unwritten, p...)
	return len(p), nil
}

// Start begins to pass everything on to out. A failure is told to onFailure, once and from another goroutine.
func (b *Background) Start(out io.Writer, onFailure func(error)) {
	go func() {
		defer close(b.closed)
		ticker := time.NewTicker(flushEvery)
		defer ticker.Stop()
		var writing []byte
		for last := false; !last; {
			select {
			case <-ticker.C:
			case <-b.closing:
				last = true
			}
			var err error
			if writing, err = b.flush(out, writing); err != nil && !last {
				onFailure(err)
				return
			}
		}
	}()
}

// flush puts a spare buffer in the place of the one that it writes, and returns that one.
func (b *Background) flush(out io.Writer, spare []byte) ([]byte, error) {
	b.mutex.Lock()
	writing, err := b.unwritten, b.err
	b.unwritten = spare[:0]
	b.mutex.Unlock()
	if len(writing) == 0 {
		return writing, err
	}
	if _, failure := out.Write(writing); failure != nil {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.err, b.unwritten, err = failure, nil, failure
	}
	return writing, err
}

// Close waits until everything is written, and returns the failure if there was one. It must follow Start.
func (b *Background) Close() error {
	close(b.closing)
	<-b.closed
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.err
}

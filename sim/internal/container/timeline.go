package container

import (
	"math"
	"slices"
	"time"
)

// Timeline says which of many windows of time are open, and visits none of the others. Its time never goes back.
type Timeline struct {
	ends      []time.Duration // by window
	ahead     PriorityQueue   // by their starts
	open      []uint32
	changesAt time.Duration // no window opens or closes before this
}

// Add adds a window that includes from and excludes to. Windows are numbered from 0, in the order they were added.
func (t *Timeline) Add(from, to time.Duration) {
	id := len(t.ends)
	t.ahead.Push(Entry{Key: int64(from), Tie: uint64(id), ID: uint32(id)})
	t.ends, t.changesAt = append(t.ends, to), min(t.changesAt, from)
}

// Open returns the numbers of the windows that contain now, in order. They are good until the next call.
func (t *Timeline) Open(now time.Duration) []uint32 {
	if now >= t.changesAt {
		t.advance(now)
	}
	return t.open
}

func (t *Timeline) advance(now time.Duration) {
	for t.ahead.Len() > 0 && t.ahead.first().Key <= int64(now) {
		t.open = append(t.open, t.ahead.Pop().ID)
	}
	t.open = slices.DeleteFunc(t.open, func(id uint32) bool { return t.ends[id] <= now })
	slices.Sort(t.open)
	t.changesAt = math.MaxInt64
	if t.ahead.Len() > 0 {
		t.changesAt = time.Duration(t.ahead.first().Key)
	}
	for _, id := range t.open {
		t.changesAt = min(t.changesAt, t.ends[id])
	}
}

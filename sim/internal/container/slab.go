// Package container has the containers that keep a run free of allocation: each reuses its own memory, and holds no more
// than its fullest moment needed.
package container

import "slices"

const (
	firstLen = 256  // which most runs never outgrow
	chunkLen = 1024 // so that a chunk fills whole pages of the allocator
)

// Table is an array that grows in chunks, so that growing copies nothing and pointers to items stay valid.
type Table[T any] struct {
	first  *[firstLen]T
	chunks []*[chunkLen]T // Their first firstLen items are not used.
	len    uint32
}

// At returns item i, which Ensure must have covered.
func (t *Table[T]) At(i uint32) *T {
	if i < firstLen {
		return &t.first[i]
	}
	return &t.chunks[i/chunkLen][i%chunkLen]
}

// Ensure grows the table to cover item i, and returns it.
func (t *Table[T]) Ensure(i uint32) *T {
	for i >= t.len {
		t.grow()
	}
	return t.At(i)
}

func (t *Table[T]) grow() {
	if t.first == nil {
		t.first, t.len = new([firstLen]T), firstLen
		return
	}
	chunk := make([]T, chunkLen)
	clear(chunk) // A fresh page that is read before it is written faults twice, and the second fault stops every core.
	t.chunks = append(t.chunks, (*[chunkLen]T)(chunk))
	t.len = uint32(len(t.chunks)) * chunkLen
}

// Slab hands out numbered items and takes them back. Number 0 is never used, so it can mean none.
type Slab[T any] struct {
	Table[T]
	free []uint32
	last uint32
}

// New returns an item as its last user left it, so that it can keep a buffer or a generation.
func (s *Slab[T]) New() (uint32, *T) {
	if n := len(s.free) - 1; n >= 0 {
		id := s.free[n]
		s.free = s.free[:n]
		return id, s.At(id)
	}
	s.last++
	return s.last, s.Ensure(s.last)
}

// Find is like At for a number from outside. It returns nil for one that has never been handed out.
func (s *Slab[T]) Find(id uint32) *T {
	if id-1 >= s.last { // 0 wraps round
		return nil
	}
	return s.At(id)
}

// Free takes an item back.
func (s *Slab[T]) Free(id uint32) {
	if len(s.free) == cap(s.free) { // Growing by steps would leave five times a backlog's list as garbage.
		s.free = slices.Grow(s.free, s.Len())
	}
	s.free = append(s.free, id)
}

// Len is the number of items in use.
func (s *Slab[T]) Len() int { return int(s.last) - len(s.free) }

// Last is the highest number ever handed out.
func (s *Slab[T]) Last() uint32 { return s.last }

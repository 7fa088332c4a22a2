// Package container has the containers that keep a run free of allocation: each reuses its own memory, and holds no more
// than its fullest moment needed.
package container

// With 1,024 items, a chunk fills whole pages of the allocator.
const chunkBits = 10

// Table is an array that grows in chunks, so that growing copies nothing and pointers to items stay valid.
type Table[T any] struct {
	first  *[1 << chunkBits]T // chunks[0], which most runs never outgrow
	chunks []*[1 << chunkBits]T
}

// At returns item i, which Ensure must have covered.
func (t *Table[T]) At(i uint32) *T {
	if i < 1<<chunkBits {
		return &t.first[i]
	}
	return &t.chunks[i>>chunkBits][i&(1<<chunkBits-1)]
}

// Ensure grows the table to cover item i, and returns it.
func (t *Table[T]) Ensure(i uint32) *T {
	for int(i>>chunkBits) >= len(t.chunks) {
		t.grow()
	}
	return t.At(i)
}

// grow writes to the new chunk at once. A fresh page that is read first faults twice, and the second fault stops every core.
func (t *Table[T]) grow() {
	chunk := make([]T, 1<<chunkBits)
	clear(chunk)
	t.chunks = append(t.chunks, (*[1 << chunkBits]T)(chunk))
	t.first = t.chunks[0]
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
	return s.grow()
}

// grow also makes room in the empty free list. Were that to grow by appending, it would leave five times its size as
// garbage; room that is never used takes no resident memory.
func (s *Slab[T]) grow() (uint32, *T) {
	s.last++
	if int(s.last) > cap(s.free) {
		s.free = make([]uint32, 0, 2*s.last+16)
	}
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
func (s *Slab[T]) Free(id uint32) { s.free = append(s.free, id) }

// Len is the number of items in use.
func (s *Slab[T]) Len() int { return int(s.last) - len(s.free) }

// Last is the highest number ever handed out.
func (s *Slab[T]) Last() uint32 { return s.last }

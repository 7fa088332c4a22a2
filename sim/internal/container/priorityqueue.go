package container

import (
	"iter"
	"math"
)

// Entry is an item of a [PriorityQueue], ordered by Key and then by Tie.
type Entry struct {
	Key int64
	Tie uint64
	ID  uint32
}

func (e Entry) before(other Entry) bool {
	return e.Key < other.Key || e.Key == other.Key && e.Tie < other.Tie
}

// PriorityQueue is for entries that mostly come in order, as deadlines do. Those cost O(1); the rest go to a
// heap. Entries cannot be removed from the middle: the owner skips stale ones, and calls Prune to bound their number.
type PriorityQueue struct {
	inOrder Ring[Entry]
	heap    []Entry
}

// Len is the number of entries.
func (q *PriorityQueue) Len() int { return q.inOrder.Len() + len(q.heap) }

// Push adds an entry.
func (q *PriorityQueue) Push(e Entry) {
	if n := q.inOrder.Len(); n == 0 || !e.before(*q.inOrder.At(n - 1)) {
		q.inOrder.Push(e)
		return
	}
	i := len(q.heap)
	q.heap = append(q.heap, e)
	for ; i > 0 && e.before(q.heap[(i-1)/2]); i = (i - 1) / 2 {
		q.heap[i] = q.heap[(i-1)/2]
	}
	q.heap[i] = e
}

// FirstLive drops the stale entries at the front, and returns the least one that is left. If there is none, its ID is 0
// and its Key is the highest.
func (q *PriorityQueue) FirstLive(stale func(Entry) bool) Entry {
	for q.Len() > 0 {
		if least := q.first(); !stale(least) {
			return least
		}
		q.Pop()
	}
	return Entry{Key: math.MaxInt64}
}

// first returns the least entry of a queue that is not empty.
func (q *PriorityQueue) first() Entry {
	if q.heapHasFirst() {
		return q.heap[0]
	}
	return *q.inOrder.At(0)
}

// Pop removes the least entry of a queue that is not empty.
func (q *PriorityQueue) Pop() Entry {
	if !q.heapHasFirst() {
		return q.inOrder.Pop()
	}
	first, n := q.heap[0], len(q.heap)-1
	last := q.heap[n]
	q.heap = q.heap[:n]
	if n > 0 {
		q.siftDown(0, last)
	}
	return first
}

// Clear removes every entry.
func (q *PriorityQueue) Clear() {
	q.inOrder.Clear()
	q.heap = q.heap[:0]
}

// All yields the entries in no useful order.
func (q *PriorityQueue) All() iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		for i := range q.inOrder.Len() {
			if !yield(*q.inOrder.At(i)) {
				return
			}
		}
		for _, e := range q.heap {
			if !yield(e) {
				return
			}
		}
	}
}

// Prune drops the stale entries if they outnumber the live ones, of which there are at most live.
func (q *PriorityQueue) Prune(live int, stale func(Entry) bool) {
	if q.inOrder.size+len(q.heap) > 2*live+32 {
		q.prune(stale)
	}
}

func (q *PriorityQueue) prune(stale func(Entry) bool) {
	live := 0
	for i := range q.inOrder.Len() {
		if e := q.inOrder.At(i); !stale(*e) {
			*q.inOrder.At(live) = *e
			live++
		}
	}
	q.inOrder.size = live
	kept := q.heap[:0]
	for _, e := range q.heap {
		if !stale(e) {
			kept = append(kept, e)
		}
	}
	q.heap = kept
	for i := len(kept)/2 - 1; i >= 0; i-- {
		q.siftDown(i, kept[i])
	}
}

func (q *PriorityQueue) heapHasFirst() bool {
	return len(q.heap) > 0 && (q.inOrder.Len() == 0 || q.heap[0].before(*q.inOrder.At(0)))
}

// siftDown puts e at index i of the heap, or as far below it as it belongs.
func (q *PriorityQueue) siftDown(i int, e Entry) {
	for child := 2*i + 1; child < len(q.heap); i, child = child, 2*child+1 {
		if child+1 < len(q.heap) && q.heap[child+1].before(q.heap[child]) {
			child++
		}
		if !q.heap[child].before(e) {
			break
		}
		q.heap[i] = q.heap[child]
	}
	q.heap[i] = e
}

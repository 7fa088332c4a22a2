package engine

import (
	"iter"
	"math/bits"
	"slices"
	"time"
)

// entry is an event and its time. It needs no sequence number: entries of one time always sit in the same place, and
// every move keeps their order.
type entry struct {
	at time.Duration
	ev Event
}

// ladder is a priority queue that sorts as late and as little as it can, after the ladder queue of Tang, Goh and Thng.
//
// The earliest entries are sorted, in near; a small simulation needs nothing else. The rest lie unsorted in the buckets
// of rungs. When near runs out, the next bucket is sorted into it or, if too full for that, spread over a finer rung.
// A rung takes its scale from the entries it is made for, so there is nothing to tune.
type ladder struct {
	near    []entry // near[first:] are the entries before horizon, in order.
	first   int
	horizon time.Duration
	moved   int // Entries that insertions have moved since near was filled.

	rungs []rung // Coarsest and latest first.
	pool  pool

	unsorted []entry // Scratch: entries taken from a bucket, and not yet in near or a rung.
	bins     []int32 // Scratch for sortNear.
}

// rung divides the time from start into buckets 1<<shift wide. Its last bucket takes all the rest, up to end.
type rung struct {
	from    time.Duration // Where buckets[next] begins. Earlier entries belong to a finer rung, or to near.
	start   time.Duration
	end     time.Duration // Where the coarser rungs take over.
	shift   uint
	next    int
	buckets []bucket
}

const (
	shortNear = 32   // Up to this length, a linear search of near is the fastest.
	maxSort   = 8192 // The most entries to sort at once; they should fit the processor's cache.
	// Past this length, near does not grow by insertion.
	maxNear = 1 << 20
	// Spreading an entry over a rung and sorting it again costs about as much as moving it this many times.
	movesPerSpread = 32
)

func (q *ladder) len() int { return len(q.near) - q.first + q.pool.len }

// push adds an entry that is later than now.
func (q *ladder) push(en entry, now time.Duration) {
	if en.at >= q.horizon {
		i := 0
		for en.at < q.rungs[i].from {
			i++
		}
		q.pool.add(q.rungs[i].bucketFor(en.at), en)
		return
	}
	if len(q.near) == cap(q.near) {
		q.makeRoom(now)
		q.push(en, now)
		return
	}
	if len(q.near)-q.first >= shortNear {
		q.insertLong(en, now)
		return
	}
	q.near = q.near[:len(q.near)+1]
	near := q.near[q.first:]
	place := &near[len(near)-1]
	for i := len(near) - 2; i >= 0 && near[i].at > en.at; i-- {
		*place, place = near[i], &near[i]
	}
	*place = en
}

func (r *rung) bucketFor(t time.Duration) *bucket {
	return &r.buckets[min(uint64(t-r.start)>>(r.shift%64), uint64(len(r.buckets)-1))]
}

// makeRoom slides near back to the start of its array, and leaves at least as much room again.
// A very long near goes to a rung instead, since each doubling leaves its old array as garbage.
func (q *ladder) makeRoom(now time.Duration) {
	if len(q.near)-q.first > maxNear {
		q.spread(q.near[q.first:], now, q.near[len(q.near)-1].at)
		return
	}
	n := copy(q.near, q.near[q.first:])
	q.near, q.first = slices.Grow(q.near[:n], n+2*shortNear), 0
}

// insertLong inserts by moving the shorter side of near. Once such moves have cost as much as a rung would, it makes one.
func (q *ladder) insertLong(en entry, now time.Duration) {
	near := q.near[q.first:]
	if en.at >= near[len(near)-1].at {
		q.near = append(q.near, en)
		return
	}
	before := 0
	for after := len(near); before < after; {
		if mid := (before + after) / 2; near[mid].at <= en.at {
			before = mid + 1
		} else {
			after = mid
		}
	}
	if q.first > 0 && before < len(near)/2 {
		q.first--
		copy(q.near[q.first:], near[:before])
		q.near[q.first+before] = en
		q.moved += before
	} else {
		q.near = slices.Insert(q.near, q.first+before, en)
		q.moved += len(near) - before
	}
	q.moved += shortNear // The cost of the binary search.
	if q.moved > movesPerSpread*len(near) {
		q.spread(q.near[q.first:], now, q.near[len(q.near)-1].at)
	}
}

// spread empties near and puts entries, whose times lie from start to last, on a new finest rung.
func (q *ladder) spread(entries []entry, start, last time.Duration) {
	// About 4√n buckets. More would each be sorted for too few entries; fewer would send too many pushes into near.
	shift := shiftToFit(last-start, bits.Len(uint(len(entries)))/2+2)
	count := int((last-start)>>shift) + 2

	q.rungs = slices.Grow(q.rungs, 1)[:len(q.rungs)+1]
	r := &q.rungs[len(q.rungs)-1]
	*r = rung{from: start, start: start, end: q.horizon, shift: shift, buckets: resized(r.buckets, count)}
	clear(r.buckets)
	for _, en := range entries {
		q.pool.add(r.bucketFor(en.at), en)
	}
	q.near, q.first, q.moved, q.horizon = q.near[:0], 0, 0, start
}

// refill fills the empty near from the earliest bucket, and reports whether there was one.
func (q *ladder) refill() bool {
	for len(q.rungs) > 0 {
		q.unsorted = q.pool.drain(q.takeBucket(), q.unsorted[:0])
		if len(q.unsorted) == 0 {
			continue
		}
		start, last := Never, time.Duration(0)
		for _, en := range q.unsorted {
			start, last = min(start, en.at), max(last, en.at)
		}
		q.first, q.moved = 0, 0
		if start == last {
			q.near = append(q.near[:0], q.unsorted...)
			return true
		}
		if len(q.unsorted) <= maxSort && q.sortNear(start, last) {
			return true
		}
		q.spread(q.unsorted, start, last)
	}
	return false
}

// takeBucket removes the finest rung's first bucket that holds anything, or else its last, and moves the horizon past it.
func (q *ladder) takeBucket() bucket {
	r := &q.rungs[len(q.rungs)-1]
	for r.next < len(r.buckets)-1 {
		b := r.buckets[r.next]
		r.next++
		if b.len > 0 {
			r.from = time.Duration(min(uint64(r.start)+uint64(r.next)<<r.shift, uint64(r.end)))
			q.horizon = r.from
			return b
		}
	}
	q.rungs, q.horizon = q.rungs[:len(q.rungs)-1], r.end
	return r.buckets[r.next]
}

// sortNear sorts unsorted into near: a counting sort on the times' leading bits, then an insertion sort for the little
// that is left. It gives up, and returns false, if the times are too clustered for that to be quick.
func (q *ladder) sortNear(start, last time.Duration) bool {
	unsorted := q.unsorted
	shift := shiftToFit(last-start, bits.Len(uint(len(unsorted)))+1) % 64
	q.bins, q.near = resized(q.bins, int((last-start)>>shift)+1), resized(q.near, len(unsorted))
	bins, near := q.bins, q.near

	clear(bins)
	for _, en := range unsorted {
		bins[(en.at-start)>>shift]++
	}
	var total int32
	for i, n := range bins {
		bins[i] = total
		total += n
	}
	for _, en := range unsorted {
		position := &bins[(en.at-start)>>shift]
		near[*position] = en
		*position++
	}

	budget := movesPerSpread / 4 * len(near)
	for sorted := 1; sorted < len(near); sorted++ {
		en, i := near[sorted], sorted
		if near[i-1].at <= en.at {
			continue
		}
		for ; i > 0 && near[i-1].at > en.at; i-- {
			near[i] = near[i-1]
		}
		near[i] = en
		budget -= sorted - i
		if budget < 0 {
			return false
		}
	}
	return true
}

// removeIfCheap removes en if a short search finds it.
func (q *ladder) removeIfCheap(en entry) bool {
	near := q.near[q.first:]
	if en.at >= q.horizon || len(near) > shortNear {
		return false
	}
	i := q.first + slices.Index(near, en)
	q.near = slices.Delete(q.near, i, i+1)
	return true
}

// takeAll empties the ladder. Its entries are good until the next refill, and those of one time are in order.
func (q *ladder) takeAll() []entry {
	q.unsorted = append(q.unsorted[:0], q.near[q.first:]...)
	for len(q.rungs) > 0 {
		q.unsorted = q.pool.drain(q.takeBucket(), q.unsorted)
	}
	q.near, q.first, q.moved = q.near[:0], 0, 0
	return q.unsorted
}

// all yields every entry.
func (q *ladder) all() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, en := range q.near[q.first:] {
			if !yield(en) {
				return
			}
		}
		for _, r := range q.rungs {
			for _, b := range r.buckets[r.next:] {
				for i, id := 0, b.head; i < b.len; i++ {
					if i > 0 && i%chunkLen == 0 {
						id = q.pool.next[id]
					}
					if !yield(q.pool.chunk(id)[i%chunkLen]) {
						return
					}
				}
			}
		}
	}
}

// shiftToFit returns the least shift that makes span fit in the given number of bits.
func shiftToFit(span time.Duration, width int) uint {
	return uint(max(bits.Len64(uint64(span))-width, 0))
}

// resized returns a slice of length n with any contents, in s's array if that is large enough.
func resized[T any](s []T, n int) []T {
	return slices.Grow(s[:0], n)[:n]
}

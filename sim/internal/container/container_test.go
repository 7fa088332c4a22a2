package container

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/internal/alloctest"
)

// Each container is compared with a slice that is given the same seeded calls.

func TestRingIsFirstInFirstOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var ring Ring[int]
	var want []int
	for i := range 5000 {
		switch n := random.IntN(200); {
		case n == 0:
			ring.Clear()
			want = nil
		case n < 90 && len(want) > 0:
			require.Equal(t, want[0], ring.Pop())
			want = want[1:]
		default:
			ring.Push(i)
			want = append(want, i)
			at := random.IntN(len(want))
			require.Equal(t, want[at], *ring.At(at))
		}
		require.Equal(t, len(want), ring.Len())
	}
}

func byKeyThenTie(a, b Entry) int {
	return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Tie, b.Tie))
}

func TestPriorityQueueGivesTheLeastEntry(t *testing.T) {
	for _, disorder := range []int64{1, 5, 10_000} {
		random := rand.New(rand.NewPCG(2, uint64(disorder)))
		var queue PriorityQueue
		var want []Entry
		for i := range int64(5000) {
			switch n := random.IntN(1000); {
			case n == 0:
				queue.Clear()
				want = nil
			case n < 5 && len(want) > 32:
				stale := func(e Entry) bool { return e.Tie%3 == 0 }
				queue.Prune(0, stale)
				want = slices.DeleteFunc(want, stale)
				require.Equal(t, want, slices.SortedFunc(queue.All(), byKeyThenTie))
			case n < 400 && len(want) > 0:
				require.Equal(t, want[0], queue.first())
				require.Equal(t, want[0], queue.Pop())
				want = want[1:]
			default:
				e := Entry{Key: i/3 + random.Int64N(disorder), Tie: random.Uint64(), ID: uint32(i)}
				queue.Push(e)
				at, _ := slices.BinarySearchFunc(want, e, byKeyThenTie)
				want = slices.Insert(want, at, e)
			}
			require.Equal(t, len(want), queue.Len())
		}
	}
}

func TestPruningBoundsAnPriorityQueueAtAConstantCostPerEntry(t *testing.T) {
	const live, pushes = 100, 100_000
	var queue PriorityQueue
	examined, longest := 0, 0
	for i := range int64(pushes) {
		queue.Prune(live, func(e Entry) bool { examined++; return e.Key < i-live })
		queue.Push(Entry{Key: i})
		longest = max(longest, queue.Len())
	}
	require.Less(t, longest, 3*live)
	require.Less(t, examined, 3*pushes)
}

func TestAnItemLeavesItsListFromAnyPlace(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	var links Links
	var lists [2]List
	var want [2][]uint32
	for range 2000 {
		id := 1 + random.Uint32N(8)
		links.Ensure(id)
		which := slices.IndexFunc(want[:], func(ids []uint32) bool { return slices.Contains(ids, id) })
		if which >= 0 {
			links.Remove(&lists[which], id)
			want[which] = slices.DeleteFunc(want[which], func(other uint32) bool { return other == id })
		} else {
			which = random.IntN(2)
			links.Push(&lists[which], id)
			want[which] = append(want[which], id)
		}
		var previous uint32
		next := lists[which].Head
		for _, id := range want[which] {
			require.Equal(t, [2]uint32{id, previous}, [2]uint32{next, links.At(id).Prev})
			previous, next = id, links.At(id).Next
		}
		require.Equal(t, [2]uint32{0, previous}, [2]uint32{next, lists[which].Tail})
	}
}

func TestSlabKeepsItemsInPlaceAndReusesThem(t *testing.T) {
	var slab Slab[uint32]
	first, item := slab.New()
	require.Equal(t, uint32(1), first, "0 means none")
	const many = 3 * chunkLen
	for range many - 1 {
		id, item := slab.New()
		*item = id
	}
	require.Same(t, item, slab.At(first), "growing moves nothing")

	slab.Free(700)
	require.Equal(t, many-1, slab.Len())
	id, item := slab.New()
	require.Equal(t, [2]uint32{700, 700}, [2]uint32{id, *item}, "an item comes back as it was left")
	require.Equal(t, uint32(many), slab.Last())
}

func TestSteadyUseAllocatesNothing(t *testing.T) {
	require.Zero(t, alloctest.SecondRound(func() func() {
		var slab Slab[int]
		var queue PriorityQueue
		return func() {
			for i := range int64(10_000) {
				id, _ := slab.New()
				queue.Push(Entry{Key: i % 50, ID: id})
				for i%100 == 99 && queue.Len() > 0 {
					slab.Free(queue.Pop().ID)
				}
			}
		}
	}))
}

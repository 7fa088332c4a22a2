package ledger

import (
	"iter"
	"slices"

	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/model"
)

// byEntity maps entities to values. Most messages and sessions meet one entity, so the first value is kept in place;
// those of a topic's other subscriptions go to an overflow.
type byEntity[T any] struct {
	value T
	first model.EntityID
	more  uint32
}

// overflow keeps its slices when they are given back, so that a steady run allocates nothing.
type overflow[T any] struct{ container.Slab[others[T]] }

type others[T any] struct {
	entities []model.EntityID // ascending
	values   []T
}

// in returns an entity's value, good until the next call.
func (b *byEntity[T]) in(e model.EntityID, o *overflow[T]) *T {
	if b.first == e {
		return &b.value
	}
	return b.inOther(e, o)
}

func (b *byEntity[T]) inOther(e model.EntityID, o *overflow[T]) *T {
	if b.first == 0 {
		b.first = e
		return &b.value
	}
	if b.more == 0 {
		b.more, _ = o.New()
	}
	rest := o.At(b.more)
	i, found := slices.BinarySearch(rest.entities, e)
	if !found {
		var zero T
		rest.entities, rest.values = slices.Insert(rest.entities, i, e), slices.Insert(rest.values, i, zero)
	}
	return &rest.values[i]
}

// all yields each entity with its value.
func (b *byEntity[T]) all(o *overflow[T]) iter.Seq2[model.EntityID, T] {
	return func(yield func(model.EntityID, T) bool) {
		if b.first == 0 || !yield(b.first, b.value) || b.more == 0 {
			return
		}
		rest := o.At(b.more)
		for i, e := range rest.entities {
			if !yield(e, rest.values[i]) {
				return
			}
		}
	}
}

func (b *byEntity[T]) clear(o *overflow[T]) {
	if b.more != 0 {
		rest := o.At(b.more)
		rest.entities, rest.values = rest.entities[:0], rest.values[:0]
		o.Free(b.more)
	}
	*b = byEntity[T]{}
}

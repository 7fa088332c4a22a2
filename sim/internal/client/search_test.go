package client

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestContainsFromFindsAMatchWhereverItBegins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	items, last := make([]bool, 7), 0
	for range 1000 {
		items[random.IntN(len(items))] = random.IntN(6) == 0
		require.Equal(t, slices.Contains(items, true), containsFrom(&last, items, func(item bool) bool { return item }))
	}
}

func TestIdleHandlersKeepTheirOrderWhenOneIsRemoved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var idle, want idleHandlers
	for range 1000 {
		if len(want) < random.IntN(12) {
			h := &handler{}
			idle.push(h)
			want = append(want, h)
		} else if len(want) > 0 {
			i := random.IntN(len(want))
			idle.remove(want[i])
			want = slices.Delete(want, i, i+1)
		}
		require.True(t, slices.Equal(want, idle))
	}
}

package client

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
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

func TestPresentInstancesAreThoseThatAreNotRemoved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	c := &consumer{}
	for i := range 5 {
		c.instances = append(c.instances, &instance{consumer: c, number: i + 1, upAt: model.Never})
	}
	for range 1000 {
		c.instances[random.IntN(len(c.instances))].setUpAt([]time.Duration{0, time.Second, model.Never}[random.IntN(3)])
		require.True(t, slices.Equal(slices.DeleteFunc(slices.Clone(c.instances), (*instance).isRemoved), c.present))
		free := 1
		for free <= len(c.instances) && !c.instances[free-1].isRemoved() {
			free++
		}
		require.Equal(t, free, c.freeNumber())
	}
}

func TestCallIndexHasEachCallersCalls(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	p, svc := &Pool{}, service.New(service.Config{})
	var callers []*caller
	for range 4 {
		callers = append(callers, &caller{pool: p, client: svc.Connect(model.ClientDefinition{}, nil, nil)})
	}
	var live []*call
	for step := range 1000 {
		by := callers[random.IntN(len(callers))]
		if i := random.IntN(20); i < len(live) {
			live[i].finish()
			live = slices.Delete(live, i, i+1)
		} else {
			c := by.newCall(prefetchCredit, model.OpReceive, nil)
			c.more()
			c.credit += int32(random.IntN(2))
			c.forEachCredit(func(one *call) { live = append(live, one) })
		}
		var want []uint32
		for _, c := range live {
			if c.by == by {
				want = append(want, c.id)
			}
		}
		if slices.Sort(want); step > 50 { // The index begins with calls under way.
			require.Equal(t, want, p.callsOf([]*caller{by}))
		}
	}
}

func TestSessionStateThatARealClientWroteMayHaveAnyLength(t *testing.T) {
	for size := range 50 {
		require.Len(t, decodeSessionState(make([]byte, size), nil).deferred, max(size-stateHeadSize, 0)/8*8)
	}
}

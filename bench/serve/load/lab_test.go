package load

import (
	"context"
	"flag"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

var seed = flag.Uint64("seed", 1, "decides where connections are cut, and what receivers do; timing still varies")

// giveUp ends a test that is stuck. It is far above the time that one needs.
const giveUp = 4 * time.Minute

// lab is a server, and the clients of one test.
type lab struct {
	*serve.Server
	t       testing.TB
	ctx     context.Context
	cuts    cuts
	proxies []*proxy

	random             *rand.Rand
	senders, receivers sync.WaitGroup
	receiving          context.Context
	stopReceiving      context.CancelFunc
}

func newLab(t testing.TB, yaml string) *lab {
	config := serve.Config{NoThrottle: true}
	if yaml != "" {
		file, err := scenarios.Parse(t.Name(), []byte(yaml))
		require.NoError(t, err)
		config.Scenario, err = file.Resolve("default")
		require.NoError(t, err)
	}
	server, err := serve.Start(config)
	require.NoError(t, err)
	t.Cleanup(server.Close)
	ctx, cancel := context.WithTimeout(t.Context(), giveUp)
	t.Cleanup(cancel)
	l := &lab{Server: server, t: t, ctx: ctx, random: rand.New(rand.NewPCG(*seed, 0))}
	l.receiving, l.stopReceiving = context.WithCancel(ctx)
	return l
}

func scaled(count int) int {
	if testing.Short() {
		return count / 10
	}
	return count
}

func (l *lab) newRandom() *rand.Rand { return rand.New(rand.NewPCG(l.random.Uint64(), 0)) }

// behindProxy returns a connection string that leads to an address through a new proxy.
func (l *lab) behindProxy(connection, address string, maxBytes int64) (string, *proxy) {
	p := newProxy(l.t, address, l.newRandom(), maxBytes, &l.cuts)
	l.proxies = append(l.proxies, p)
	return strings.Replace(connection, address, p.address, 1), p
}

// choose decides what a receiver does with a message.
func choose(random *rand.Rand) action {
	switch n := random.IntN(100); {
	case n < 8:
		return abandon
	case n < 10:
		return deadLetter
	}
	return complete
}

// vanishes decides that a receiver keeps all that it has just got.
func vanishes(random *rand.Rand) bool {
	if testing.Short() { // It must still happen several times.
		return random.IntN(10) == 0
	}
	return random.IntN(25) == 0
}

// totals gives the server's own count. Result fails if its history does not account for every message.
func (l *lab) totals(entity string) totals {
	result, err := l.Result()
	require.NoError(l.t, err)
	return totalsOf(result.MetricsOf(entity))
}

func totalsOf(metrics *model.Metrics) totals {
	count := func(m model.Metric) int { return int(metrics.Get(m).Value) }
	return totals{count(model.Enqueued), count(model.Completed), count(model.DeadLettered), count(model.Pending)}
}

// finish waits for the senders, and stops the receivers when a hundredth of the messages is left. Receivers have kept
// more than that, so locks must run out first.
func (l *lab) finish(entities ...string) {
	defer func() {
		l.stopReceiving()
		l.receivers.Wait()
		for _, p := range l.proxies {
			p.cutAll()
		}
	}()
	l.senders.Wait()
	for _, entity := range entities {
		for now := l.totals(entity); now.Pending > now.Enqueued/100; now = l.totals(entity) {
			require.NoError(l.t, l.ctx.Err(), "%s is stuck at %+v", entity, now)
			time.Sleep(100 * time.Millisecond)
		}
	}
}

// check has look fill in what the entity still has. It then judges the record, and compares it with the server's count.
func (l *lab) check(entity string, r *record, messages int, look func()) {
	var counted totals
	for settled := false; !settled; settled = counted == l.totals(entity) { // A lock that runs out can make a dead letter.
		counted = l.totals(entity)
		look()
	}
	v := r.judge()
	l.t.Logf("%s: %d acknowledged, %+v, %d deliveries, %d completed with no reply, %d came back; %d cuts to the server, %d from it",
		entity, v.acknowledged, v.totals, v.deliveries, v.unconfirmed, v.cameBack, l.cuts.toServer.Load(), l.cuts.toClient.Load())
	assert.Empty(l.t, v.faults[:min(len(v.faults), 10)], "%s has %d faults", entity, len(v.faults))
	assert.Equal(l.t, v.totals, counted, "the clients' count of %s, and the server's", entity)
	assert.Equal(l.t, messages, v.acknowledged)

	assert.Positive(l.t, v.cameBack, "no message came back from a receiver that had vanished")
	assert.Positive(l.t, l.cuts.toServer.Load())
	assert.Positive(l.t, l.cuts.toClient.Load())
}

package story_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/story"
)

// byHand is the services with the Service Bus queues q and sessions, the Storage queue jobs, and the topic t with the
// subscription all. Its clients are ann and bob.
type byHand struct {
	*sim.Services
	t         *testing.T
	namespace model.Namespace
	ann, bob  *sim.Client
}

func newByHand(t *testing.T) *byHand {
	t.Helper()
	h := &byHand{t: t, namespace: model.DefaultNamespace()}
	h.Services = sim.NewServices(h.namespace, model.DefaultAccount())
	sessions := h.namespace.DefaultQueue("sessions")
	sessions.RequiresSession = true
	for _, q := range []model.Queue{h.namespace.DefaultQueue("q"), sessions, {Name: "jobs", Service: model.Storage}} {
		_, err := h.CreateQueue(q)
		require.NoError(t, err)
	}
	_, err := h.CreateTopic(h.namespace.DefaultTopic("t"))
	require.NoError(t, err)
	_, err = h.CreateSubscription("t", h.namespace.DefaultSubscription("all"))
	require.NoError(t, err)
	h.ann, h.bob = h.Connect("ann"), h.Connect("bob")
	return h
}

func fieldsOf(id, to string) (fields filter.Message) {
	fields.System[filter.MessageID] = filter.String(id)
	if to == "sessions" {
		withSessionID(&fields)
	}
	return fields
}

func withSessionID(fields *filter.Message) { fields.System[filter.SessionID] = filter.String("a") }

func (h *byHand) send(to string, fields filter.Message) int64 {
	number, err := h.ann.Send(to, "body", fields)
	require.NoError(h.t, err)
	return number
}

func (h *byHand) one(messages []*sim.Message, err error) *sim.Message {
	require.NoError(h.t, err)
	require.Len(h.t, messages, 1)
	return messages[0]
}

func (h *byHand) receive(c *sim.Client, from string) *sim.Message {
	if from == "sessions" {
		_, err := c.AcceptSession(from, nil)
		require.NoError(h.t, err)
	}
	if from == "jobs" {
		return h.one(c.Get(from, 1, 30*sec))
	}
	return h.one(c.Receive(from, model.PeekLock, 1))
}

func (h *byHand) settle(c *sim.Client, m *sim.Message, how model.Operation) {
	require.NoError(h.t, c.Settle(m, how, ""))
}

func (h *byHand) refused(c *sim.Client, m *sim.Message, how model.Operation) {
	require.Error(h.t, c.Settle(m, how, ""))
}

// Each case begins after ann has sent m.
var byHandCases = []struct {
	name, to string
	change   func(*filter.Message)
	play     func(h *byHand)
	says     []string
}{
	{"SB-LOCK-8 a late renewal and a late settlement", "q", nil, func(h *byHand) {
		m := h.receive(h.ann, "q")
		h.Wait(70 * sec)
		h.refused(h.ann, m, model.OpRenewLock)
		h.settle(h.bob, h.receive(h.bob, "q"), model.OpComplete)
		h.Wait(10 * sec)
		h.refused(h.ann, m, model.OpComplete)
	}, []string{"1m The lock expires before ann has settled it", "ann cannot renew it", "bob completes it",
		"1m20s ann cannot complete delivery 1", "Done once", "(lockDuration: 2m)"}},

	{"SB-DC-6 abandons, and then the dead-letter queue", "q", nil, func(h *byHand) {
		for range model.DefaultMaxDeliveryCount {
			h.settle(h.bob, h.receive(h.bob, "q"), model.OpAbandon)
		}
		h.settle(h.bob, h.receive(h.bob, "q/$deadletterqueue"), model.OpComplete)
	}, []string{"delivery 10 of 10", "maxDeliveryCount is 10", "bob receives it from q/$deadletterqueue", "Dead-lettered as"}},

	{"SB-TTL-5 it expires at a receive", "q", func(m *filter.Message) { m.TimeToLive = 10 * sec }, func(h *byHand) {
		h.Wait(time.Minute)
		_, _ = h.bob.Receive("q", model.PeekLock, 1)
	}, []string{"1m It has waited", "It is dropped: it has passed its time to live", "Expired"}},

	{"SB-SCH-2 another client cancels it", "q",
		func(m *filter.Message) { m.ScheduledEnqueueTime = model.SimulatedEpoch().Add(time.Hour) },
		func(h *byHand) { require.NoError(h.t, h.bob.CancelScheduled("q", 1)) },
		[]string{"nobody can receive it before 1h", "It is cancelled by its sequence number", "Cancelled"}},

	{"SB-DEF-2 deferred and fetched", "q", nil, func(h *byHand) {
		h.settle(h.bob, h.receive(h.bob, "q"), model.OpDefer)
		h.settle(h.ann, h.one(h.ann.ReceiveDeferred("q", 1)), model.OpDeadLetter)
	}, []string{"bob defers it", "ann fetches it by its sequence number", "ann dead-letters it", "by its receiver"}},

	{"SB-LOCK-2 a later message is completed first", "q", withSessionID, func(h *byHand) {
		later := fieldsOf("n", "q")
		withSessionID(&later)
		h.send("q", later)
		m := h.receive(h.ann, "q")
		h.settle(h.bob, h.receive(h.bob, "q"), model.OpComplete)
		h.Wait(sec)
		h.settle(h.ann, m, model.OpComplete)
	}, []string{"m: out of order", "n, sent later, was done at 0s", "can be completed in any order"}},

	{"SB-LOCK-11 a crash leaves the lock", "t", nil, func(h *byHand) {
		h.receive(h.bob, "t/all")
		h.bob.Crash()
		h.Wait(time.Minute)
		h.settle(h.bob, h.receive(h.bob, "t/all"), model.OpComplete)
	}, []string{"matches everything", "bob crashes before it has settled it", "1m The lock that the crashed worker held",
		"Done once"}},

	{"SB-SESS-9 sessions", "sessions", nil, func(h *byHand) {
		h.receive(h.ann, "sessions")
		h.ann.CloseSession("sessions")
		h.receive(h.bob, "sessions")
		h.bob.Crash()
		m := h.receive(h.ann, "sessions")
		h.Wait(2 * time.Minute)
		h.refused(h.ann, m, model.OpComplete)
	}, []string{"ann closes the session", "bob crashes", "bob's connection closes", "The session's lock expires",
		"ann cannot complete it", "SessionLockLost"}},

	{"SQ-POP-2 Storage", "jobs", nil, func(h *byHand) {
		first := h.receive(h.ann, "jobs")
		require.NoError(h.t, h.ann.Update(first, 40*sec, "half done"))
		h.Wait(time.Minute)
		second := h.receive(h.bob, "jobs")
		h.refused(h.ann, first, model.OpDeleteMessage)
		require.NoError(h.t, h.bob.Update(second, 0, ""))
		h.settle(h.bob, h.receive(h.bob, "jobs"), model.OpDeleteMessage)
	}, []string{"ann keeps it hidden with an Update, until 40s", "a later Get has replaced", "bob makes it visible at once",
		"Done once"}},

	{"SB-RECV-2 receive-and-delete", "q", nil, func(h *byHand) { h.one(h.bob.Receive("q", model.ReceiveAndDelete, 1)) },
		[]string{"m: done", "the broker removes it now"}},

	{"SB-LOCK-12 its queue is changed", "q", nil, func(h *byHand) {
		m, q := h.receive(h.bob, "q"), h.namespace.DefaultQueue("q")
		q.LockDuration = 5 * sec
		require.NoError(h.t, h.UpdateQueue(q))
		h.Wait(time.Minute)
		h.refused(h.bob, m, model.OpComplete)
	}, []string{"(lockDuration is 1m)", "bob cannot complete it"}},

	{"its topic is deleted", "t", nil, func(h *byHand) {
		m := h.receive(h.bob, "t/all")
		require.NoError(h.t, h.Delete(model.ServiceBus, "t"))
		h.refused(h.bob, m, model.OpComplete)
	}, []string{"m: lost", "t/all is deleted", "bob's Complete is rejected"}},

	{"its Storage queue is deleted", "jobs", nil, func(h *byHand) { require.NoError(h.t, h.Delete(model.Storage, "jobs")) },
		[]string{"m: lost", "jobs is deleted", "Deleting an entity"}},

	{"its destination does not exist", "nowhere", nil, func(*byHand) {}, []string{"m: send failed", "no such queue or topic exists"}},
}

func TestStoriesOfServicesSteppedByHand(t *testing.T) {
	for _, c := range byHandCases {
		t.Run(c.name, func(t *testing.T) {
			h, fields := newByHand(t), fieldsOf("m", c.to)
			if c.change != nil {
				c.change(&fields)
			}
			_, _ = h.ann.Send(c.to, "body", fields)
			c.play(h)
			chapter, err := story.TellFrom(t.Context(), []sim.Source{h.Source()}, "m")
			require.NoError(t, err)
			requireInOrder(t, write(t, 0, chapter), c.says...)
		})
	}
}

// randomCall makes one call, which may well be refused, and returns any messages that it got.
func (h *byHand) randomCall(r *rand.Rand, id string, held []*sim.Message) (got []*sim.Message) {
	c := []*sim.Client{h.ann, h.bob}[r.IntN(2)]
	to := []string{"q", "sessions", "jobs", "t"}[r.IntN(4)]
	from := []string{"q", "sessions", "t/all", "q/$deadletterqueue"}[r.IntN(4)]
	settlements := []model.Operation{
		model.OpComplete, model.OpAbandon, model.OpDeadLetter, model.OpDefer, model.OpRenewLock, model.OpDeleteMessage,
	}
	switch n := r.IntN(30); {
	case n < 5:
		fields := fieldsOf(id, to)
		if to != "jobs" {
			withSessionID(&fields) // so that its order matters
		}
		fields.TimeToLive = time.Duration(r.IntN(3)) * time.Minute
		_, _ = c.Send(to, "body", fields)
	case n < 10:
		got, _ = c.Receive(from, model.Mode(r.IntN(5)/4), 2)
	case n < 12:
		got, _ = c.Get("jobs", 2, 30*sec)
	case n < 14:
		_, _ = c.AcceptSession("sessions", nil)
	case n < 17:
		h.Wait(time.Duration(r.IntN(50)) * sec)
	case n == 17:
		c.Crash()
	case n == 18:
		got, _ = c.ReceiveDeferred(from, r.Int64N(4))
	case n == 19:
		_ = h.Delete(model.ServiceBus, "q")
		_, _ = h.CreateQueue(h.namespace.DefaultQueue("q"))
	case len(held) == 0:
	case n < 22:
		_ = c.Update(held[r.IntN(len(held))], time.Duration(r.IntN(2))*time.Minute, "new")
	default:
		_ = c.Settle(held[r.IntN(len(held))], settlements[r.IntN(len(settlements))], "")
	}
	return got
}

// The ledger counts fates by its own means, so it is a check on what PickFrom finds.
func TestRandomCallsByHandShowTheFatesThatAreCounted(t *testing.T) {
	counted := map[model.Metric]story.Fate{
		model.Expired: story.Expired, model.DeadLettered: story.DeadLettered,
		model.OutOfOrder: story.OutOfOrder, model.SendFailed: story.Refused,
	}
	for seed := range uint64(200) {
		h, r := newByHand(t), rand.New(rand.NewPCG(seed, 0))
		var held []*sim.Message
		for i := range 80 {
			held = append(held, h.randomCall(r, fmt.Sprint("m-", i), held)...)
		}
		chapters, err := story.PickFrom(t.Context(), []sim.Source{h.Source()})
		require.NoError(t, err, "seed %d", seed)
		result, err := h.Result()
		require.NoError(t, err, "seed %d", seed)
		told := map[story.Fate]bool{}
		for _, chapter := range chapters {
			for _, fate := range chapter.Stories[0].Fates {
				told[fate] = true
			}
		}
		for metric, fate := range counted {
			count := result.Metrics.Get(metric).Value
			if metric == model.OutOfOrder {
				count -= result.MetricsOf("jobs").Get(metric).Value
			}
			assert.Equal(t, count > 0, told[fate], "seed %d: %s", seed, fate)
		}
		assert.NotRegexp(t, `%!|[hH]andler|hung|(ann|bob) 1|consumers\.|producers\.`, write(t, 0, chapters...), "seed %d", seed)
	}
}

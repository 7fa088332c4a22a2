package servicebus

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// TestRandomCalls mixes every feature in small random namespaces, and audits the broker after each call.
func TestRandomCalls(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := &randomCaller{t: seeded{t, seed}, Rand: random, seen: seen, copies: map[uint32]model.State{}}
		w.fixture = newFixture(w.scenario())
		for range 200 {
			w.Advance(w.now + pick(random, 0, 0, 0, 500*time.Millisecond, time.Second, 4*time.Second))
			w.call()
			w.audit()
		}
		w.drain()
	}
	for _, want := range []string{
		"dead-letter MaxDeliveryCountExceeded", "dead-letter TTLExpiredException", "dead-letter SessionIdIsNull",
		"dead-letter MaxTransferHopCountExceeded", "dead-letter DestinationRefused", "dead-letter FilterException",
		"enqueue FailedOver", "lose FailedOver", "release SessionClosed", "release LocksDropped", "session-release LockExpired",
		"cancel CancelledBySender", "unpark CancelledBySender", "duplicate ", "unmatched ", "expire ", "defer ", "activate ",
	} {
		require.True(t, seen[want], "the calls never came to this: %s", want)
	}
}

// seeded names the seed in a failure.
type seeded struct {
	*testing.T
	seed uint64
}

func (t seeded) Errorf(format string, args ...any) {
	t.T.Errorf("seed %d: %s", t.seed, fmt.Sprintf(format, args...))
}

func pick[T any](r *rand.Rand, options ...T) T { return options[r.IntN(len(options))] }

// recent favours the last few, most of which are still good.
func recent[T any](r *rand.Rand, all []T) (item T, ok bool) {
	if len(all) == 0 {
		return item, false
	}
	return all[len(all)-1-r.IntN(min(len(all), pick(r, 1, 4, 100)))], true
}

type randomCaller struct {
	*fixture
	*rand.Rand
	t          seeded
	seen       map[string]bool
	copies     map[uint32]model.State // as the records tell it
	deliveries []received
	locks      []sessionOf
	scheduled  []message.Cancel
}

var destinations = []string{"a", "b", "c", "t"}

func (w *randomCaller) oneIn(n int) bool { return w.IntN(n) == 0 }

func (w *randomCaller) scenario() *model.Scenario {
	common := func() model.CommonSettings {
		return model.CommonSettings{DefaultMessageTimeToLive: pick(w.Rand, model.Never, model.Never, 20*time.Second)}
	}
	partitions := pick(w.Rand, 1, 1, 2, 4)
	sending := func() model.SendSettings {
		return model.SendSettings{
			MaxSize: pick(w.Rand, model.GB, 1500), MaxMessageSize: 256 * model.KB, Partitioned: partitions > 1,
			RequiresDuplicateDetection: w.oneIn(4), DuplicateDetectionHistoryTimeWindow: 20 * time.Second,
		}
	}
	receiving := func(name string) model.ReceiveSettings {
		o := model.ReceiveSettings{
			LockDuration: pick(w.Rand, 5, time.Duration(20)) * time.Second, MaxDeliveryCount: pick(w.Rand, 1, 2, 10),
		}
		o.DeadLetteringOnMessageExpiration, o.RequiresSession = w.oneIn(2), w.oneIn(3)
		if to := pick(w.Rand, destinations...); to != name && !o.RequiresSession && w.oneIn(4) {
			o.ForwardTo = to
		}
		if to := pick(w.Rand, destinations...); to != name && w.oneIn(5) {
			o.ForwardDeadLetteredMessagesTo = to
		}
		return o
	}
	s := &model.Scenario{Topics: []model.Topic{{Name: "t", CommonSettings: common(), SendSettings: sending()}}}
	s.ServiceBus = model.Namespace{Tier: model.Premium, MessagingUnits: 1, Partitions: partitions, Geo: model.Geo{
		Mode: pick(w.Rand, model.DisasterRecovery, model.Synchronous, model.Asynchronous, model.Asynchronous), Lag: 8 * time.Second,
	}}
	for _, name := range destinations[:3] {
		s.Queues = append(s.Queues, model.Queue{
			Name: name, CommonSettings: common(), SendSettings: sending(), ReceiveSettings: receiving(name),
		})
		s.Consumers = append(s.Consumers, model.Consumer{From: name, EnableCrossEntityTransactions: true})
	}
	for _, name := range []string{"x", "y"} {
		sub := model.Subscription{
			Name: name, CommonSettings: common(), ReceiveSettings: receiving(""),
			DeadLetteringOnFilterEvaluationExceptions: w.oneIn(2),
		}
		for i := range w.IntN(3) {
			sub.Rules = append(sub.Rules, newRule(w.t, fmt.Sprint(i), pick(w.Rand, "", "n > 0", "2 / n = 1"),
				pick(w.Rand, "", "", "SET n = 2 / n", "SET sys.SessionId = 'p'", "SET sys.TimeToLive = '00:00:03'")))
		}
		s.Topics[0].Subscriptions = append(s.Topics[0].Subscriptions, sub)
		s.Consumers = append(s.Consumers, model.Consumer{From: "t/" + name, EnableCrossEntityTransactions: true})
	}
	return s
}

func (w *randomCaller) envelope() message.Envelope {
	m := filter.Message{User: []filter.Property{{Name: "n", Value: filter.Int(w.Int64N(3))}}}
	m.System[filter.MessageID] = filter.String(fmt.Sprint(w.IntN(30)))
	if !w.oneIn(8) {
		m.System[filter.SessionID] = filter.String(pick(w.Rand, "p", "q", "r"))
	}
	return message.Envelope{
		Message: w.offer(m), Size: 100, TimeToLive: pick(w.Rand, 0, 0, 0, 2*time.Second, 10*time.Second),
		ScheduledAt: w.now + pick(w.Rand, 0, 0, 0, 0, time.Second, 12*time.Second),
	}
}

func (w *randomCaller) request(e *Entity, session sessionOf) *call {
	return w.newCall(e, message.Receive{
		Session: session.SessionToken, Mode: pick(w.Rand, model.PeekLock, model.PeekLock, model.PeekLock, model.ReceiveAndDelete),
		Count: pick[int32](w.Rand, 1, 1, 3), Enough: pick[int32](w.Rand, 1, 3),
		Wait: pick(w.Rand, 0, 6*time.Second), Linger: pick(w.Rand, 0, time.Second),
	}, cmp.Or(session.holder, pick[model.ClientID](w.Rand, 0, 1000, 1001)))
}

func (w *randomCaller) call() {
	w.audit()
	e := w.named(pick(w.Rand, "a", "b", "c", "t/x", "t/y") + pick(w.Rand, "", "", "", "", model.DeadLetterSuffix))
	d, delivered := recent(w.Rand, w.deliveries)
	lock, accepted := recent(w.Rand, w.locks)
	switch n := w.IntN(100); {
	case n < 25:
		batch := []message.Envelope{w.envelope()}
		if w.oneIn(3) {
			batch = append(batch, w.envelope())
		}
		to := w.named(pick(w.Rand, destinations...))
		w.send(to, batch)
		w.scheduled = append(w.scheduled, message.Cancel{In: to.id, SequenceNumber: batch[0].SequenceNumber})
	case n < 45:
		w.receiveOrAccept(e)
	case n < 57 && accepted:
		c := w.request(lock.in, lock)
		c.wait = lock.in.Receive(&c.request)
	case n < 63 && accepted:
		w.onSession(lock)
	case n < 89 && delivered:
		w.onDelivery(d, lock)
	case n < 94 && len(w.scheduled) > 0:
		c, _ := recent(w.Rand, w.scheduled)
		w.entities[c.In].CancelScheduled(c.SequenceNumber)
	case n < 97:
		if c, ok := recent(w.Rand, w.calls); ok && c.wait != 0 {
			w.hangUp(c)
		}
	case n < 99:
		w.dropLocks(model.LocksDropped, func(of model.EntityID) bool { return of == e.id })
		w.auditNoLocks(e) // before a receive that waits takes another
		w.serve()
	default:
		w.Failover(w.oneIn(4))
	}
}

func (w *randomCaller) hangUp(c *call) {
	w.Withdraw(c.wait)
	c.Answered(model.None)
}

func (w *randomCaller) receiveOrAccept(e *Entity) {
	switch c := w.request(e, sessionOf{}); {
	case !e.RequiresSession:
		c.wait = e.Receive(&c.request)
	case w.oneIn(3):
		e.AcceptSession(&c.request, pick(w.Rand, "p", "q", "empty"))
	default:
		c.wait = e.AcceptNextSession(&c.request)
	}
}

func (w *randomCaller) onSession(lock sessionOf) {
	switch w.IntN(3) {
	case 0:
		lock.in.RenewSessionLock(lock.holder, lock.SessionToken)
	case 1:
		state := pick(w.Rand, nil, []byte("state"), []byte("state and more"))
		head := min(len(state), len("state"))
		if lock.in.ShareSessionState(lock.holder, lock.SessionToken, state[:head], state[head:]) == model.None {
			stored, _ := lock.in.SessionState(lock.holder, lock.SessionToken)
			w.must(string(stored) == string(state), "SB-SESS-10: a session's state is read as it was written")
		}
	default:
		lock.in.CloseSession(lock.holder, lock.SessionToken)
	}
}

func (w *randomCaller) onDelivery(d received, session sessionOf) {
	how := pick(w.Rand, model.OpComplete, model.OpAbandon, model.OpAbandon, model.OpDeadLetter, model.OpDefer)
	switch w.IntN(8) {
	case 0:
		settle(d.from, d.Delivery, model.OpRenewLock)
	case 1:
		if !d.from.RequiresSession {
			session = sessionOf{}
		}
		d.from.ReceiveDeferred(&w.request(d.from, session).request, d.SequenceNumber)
	case 2:
		tx := message.Transaction{Via: d.from.id, CrossEntity: !w.oneIn(4)}
		tx.Settlements = []message.Settlement{{Delivery: &d.Delivery, How: how}}
		for range 2 {
			tx.Sends = append(tx.Sends, message.Send{To: w.named(pick(w.Rand, destinations...)).id, Envelope: w.envelope()})
		}
		before := len(w.records.Records)
		if status := w.commit(&tx); status != model.None {
			require.Len(w.t, w.records.Records, before+len(tx.Sends), "SB-TX-1: a refused transaction only fails its sends")
		}
	default:
		if status := settle(d.from, d.Delivery, how); status == model.None {
			require.Equal(w.t, model.Locked, w.copies[d.Token.Copy], "SB-LOCK-8: only a locked copy can be settled")
			require.NotEqual(w.t, model.None, settle(d.from, d.Delivery, model.OpComplete), "SB-LOCK-8: and only once")
		}
	}
}

// collect takes the answers, and ends each delivery as a client would.
func (w *randomCaller) collect() {
	for _, c := range w.answered {
		if c.session.Token != (message.SessionToken{}) {
			w.locks = append(w.locks, sessionOf{c.session.Token, c.entity, c.request.By})
		}
		w.must(len(c.deliveries) <= int(c.count), "a receive gets no more than it asked for")
		for _, d := range c.deliveries {
			w.deliveries = append(w.deliveries, received{d, c.entity})
			if c.request.Mode == model.ReceiveAndDelete {
				w.records.Add(w.now, model.EventComplete, c.entity.id, d.Message).From = model.Taken
			}
			w.messages.EndDelivery(d.Message)
		}
	}
	w.answered = nil
}

// drain empties the namespace, and requires that nothing is left behind.
func (w *randomCaller) drain() {
	w.Advance(w.now + time.Hour)
	w.audit()
	require.Zero(w.t, w.Unsettled())
	require.Equal(w.t, model.Never, w.NextDeadline())
	w.account(w.t, nil)

	w.replica.Mode = model.DisasterRecovery
	w.Failover(false)
	w.audit()
	w.account(w.t, nil)
	w.messages.Collect()
	require.Equal(w.t, budget.Budget{}, w.used, "every message, copy, edit, session and id is given up")
	require.Equal(w.t, 1024*model.GB, w.freeBytes)
	require.Zero(w.t, w.Namespace.copies.Len()+w.sessions.Len()+w.waiters.Len())
}

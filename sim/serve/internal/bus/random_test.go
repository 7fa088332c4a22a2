package bus

import (
	"flag"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	at "example.com/queuelab/sim/serve/internal/amqp/amqptest"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

var seeds = flag.Int("seeds", 5, "how many seeds TestRandomClients runs")

// No message is completed or deleted twice. The fixture checks that the ledger accounts for every message,
// and that the clients leave nothing behind. Odd seeds have faults and skips too.
func TestRandomClients(t *testing.T) {
	ended := 0
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			withNamespace(t, func(_ *testing.T, f fixture) {
				w := &workload{fixture: f, Rand: rand.New(rand.NewPCG(uint64(seed), 0)), ended: map[string]bool{}}
				clients := []*randomClient{w.join(), w.join(), w.join()}
				for range 1500 {
					w.step(pick(w, clients...))
					if seed%2 == 1 && w.IntN(30) == 0 {
						w.causeFault(clients)
					}
					for i, c := range clients {
						if gone := w.read(c); gone {
							c.Socket.Close()
							clients[i] = w.join()
						}
					}
				}
				ended += len(w.ended)
			})
		})
	}
	require.Positive(t, ended)
}

type workload struct {
	fixture
	*rand.Rand
	sent       int
	ended      map[string]bool // by body
	lockTokens []codec.Value
	numbers    []int64
}

// randomClient goes on naming links, deliveries and transactions that have ended.
type randomClient struct {
	*at.Peer
	vanished                                   bool
	senders, receivers, managers, coordinators []*at.Link
	deliveries, transactions                   []codec.Value
	bodies                                     map[codec.Value]string // by delivery id
}

// pick takes one of the last few, or the zero value.
func pick[T any](w *workload, from ...T) (none T) {
	if len(from) == 0 {
		return none
	}
	return from[len(from)-1-w.IntN(min(len(from), 8))]
}

func (w *workload) join() *randomClient {
	c := w.stranger()
	c.put(token("root", "", pick(w, time.Minute, time.Hour, time.Hour)), "")
	return &randomClient{
		Peer: c.Peer, bodies: map[codec.Value]string{}, senders: []*at.Link{c.Ask(false, "q", at.LinkOptions{})},
		receivers: []*at.Link{c.Ask(true, "q", at.LinkOptions{}).Credit(10, false)},
	}
}

// read reports whether the client is gone.
func (w *workload) read(c *randomClient) (gone bool) {
	for _, f := range c.Take() {
		switch f.Code {
		case at.Close, at.End:
			require.Empty(w.t, at.Condition(f.Fields.Field(0)))
			gone = true
		case at.Disposition:
			kind, fields := at.Parts(f.Fields.Field(4))
			if kind == at.Transactional && f.Fields.Field(3).Bool() { // It has been committed.
				kind, _ = at.Parts(fields.Field(1))
			}
			if kind == at.Declared {
				c.transactions = append(c.transactions, fields.Field(0))
			} else if kind == at.Accepted && !f.Fields.Field(0).Bool() {
				w.end(c.bodies[f.Fields.Field(1)])
			}
		case at.Transfer:
			m := parse(w.t, f.Payload)
			if m.Value() == "" {
				c.deliveries, c.bodies[f.Fields.Field(1)] = append(c.deliveries, f.Fields.Field(1)), m.Content()
				if w.note(&m); f.Fields.Field(4).Bool() {
					w.end(m.Content())
				}
			}
			for _, fetched := range messagesOf(w.t, answer{body: m.Value()}) {
				w.note(&fetched)
			}
		}
	}
	return gone || c.vanished
}

func (w *workload) end(body string) {
	require.False(w.t, w.ended[body], "message %q has ended before", body)
	w.ended[body] = true
}

func (w *workload) note(m *amqp.Message) {
	w.numbers = append(w.numbers, int64(integer(m.Annotations.Get("x-opt-sequence-number"))))
	if m.DeliveryAnnotations.Len() > 0 {
		w.lockTokens = append(w.lockTokens, lockTokensOf(m))
	}
}

func (w *workload) step(c *randomClient) {
	sender, receiver, manager := pick(w, c.senders...), pick(w, c.receivers...), pick(w, c.managers...)
	coordinator, tx := pick(w, c.coordinators...), pick(w, c.transactions...)
	state := func(outcome codec.Value) codec.Value {
		if tx == "" || w.IntN(4) > 0 {
			return outcome
		}
		return at.List(at.Transactional, tx, outcome)
	}
	switch n := w.IntN(200); {
	case n < 24:
		w.attach(c)
	case n < 64 && sender != nil:
		sender.Post(w.message(), 0, state(""))
	case n < 68 && sender != nil:
		sender.Post(text(w.message())+text(w.message()), batchFormat, state(""))
	case n < 100 && receiver != nil:
		c.Window = pick[uint32](w, 0, 1, 1000, 1000, 1000)
		receiver.Credit(pick[uint32](w, 0, 3, 10, 2000), w.IntN(4) == 0)
	case n < 135 && len(c.deliveries) > 0:
		outcome := state(pick(w, accepted, accepted, released, abandoned, deferred, at.List(at.Rejected), ""))
		first, last := pick(w, c.deliveries...), pick(w, "", "", pick(w, c.deliveries...))
		c.Send(at.Disposition, codec.True, first, last, codec.Bool(w.IntN(5) == 0), outcome)
	case n < 165 && manager != nil:
		manager.Post(w.request(), 0, state(""))
	case n < 170 && coordinator != nil:
		coordinator.Post(amqp.ValueBody(at.List(at.Declare)), 0, "")
	case n < 180 && coordinator != nil:
		coordinator.Post(amqp.ValueBody(at.List(at.Discharge, tx, codec.Bool(w.IntN(4) == 0))), 0, "")
	case n < 180:
	case n < 186:
		if links := pick(w, &c.senders, &c.receivers, &c.managers, &c.coordinators); len(*links) > 0 {
			c.Send(at.Detach, (*links)[0].Handle, codec.True)
			*links = (*links)[1:]
		}
	case n < 194:
		time.Sleep(pick(w, time.Second, time.Second, 5*time.Second, time.Minute))
	case n < 199:
		w.service.Do(w.changeEntity)
	case w.IntN(2) == 0:
		c.Send(pick[uint64](w, at.End, at.Close))
	default:
		c.vanished = true
	}
}

func (w *workload) causeFault(clients []*randomClient) {
	switch n := w.IntN(12); {
	case n < 4:
		w.skip(pick(w, time.Second, 50*time.Second, time.Hour))
	case n < 8:
		w.cause(model.Fault{
			Kind: model.LoseReplies, Target: model.RealClients, Chance: 0.3, Calls: model.AllCalls, During: model.Window{To: 10 * time.Second},
		})
	case n < 11:
		w.cause(model.Fault{Kind: model.DropLocks, Target: pick(w, "q", "sessions")})
	default:
		w.cause(pick(w, disconnect, outage(time.Second), model.Fault{Kind: model.Failover, Target: "servicebus"}))
		for _, c := range clients {
			c.vanished = true
		}
	}
}

func (w *workload) attach(c *randomClient) {
	source := pick(w, "q", "q", "other", "sessions", "sessions", "t/Subscriptions/s") + pick(w, "", "", "", "/$deadletterqueue")
	target := pick(w, "q", "q", "other", "sessions", "t")
	var o at.LinkOptions
	switch n := w.IntN(12); {
	case n < 3:
		if w.IntN(5) == 0 {
			o.Properties = codec.Map(sym("com.microsoft:transfer-destination-address"), str("other"))
		}
		c.senders = append(c.senders, c.Ask(false, target, o))
	case n < 9:
		if o.Presettled = w.IntN(5) == 0; source == "sessions" {
			o.Filter = codec.Map(sym(sessionFilterKey), pick(w, codec.Null, str("a"), str("b")))
		}
		c.receivers = append(c.receivers, c.Ask(true, source, o).Credit(pick[uint32](w, 0, 10, 2000), false))
	case n < 11:
		node := pick(w, source, target) + "/$management"
		c.Ask(true, node, o).Credit(1000, false)
		c.managers = append(c.managers, c.Ask(false, node, o))
	default:
		c.coordinators = append(c.coordinators, c.Ask(false, "", at.LinkOptions{Target: at.List(at.Coordinator)}))
	}
}

func (w *workload) message() string {
	w.sent++
	var properties [amqp.PropertyFields]codec.Value
	properties[amqp.GroupID] = pick(w, str("a"), str("b"), "")
	due := codec.Map(sym(scheduledEnqueueTimeKey), codec.Timestamp(time.Now().Add(5*time.Second)))
	return (&amqp.Message{
		Header: pick(w, "", "", "", codec.List("", "", codec.Uint(3000))), Annotations: pick(w, "", "", "", due),
		Properties: codec.List(properties[:]...), Body: text(strconv.Itoa(w.sent)),
	}).Encode().Join()
}

// request has the fields of every operation.
func (w *workload) request() string {
	operation := pick(w,
		pick(w, "renew-lock", "update-disposition", "schedule-message", "cancel-scheduled-message", "receive-by-sequence-number"),
		pick(w, "update-disposition", "peek-message", "receive-by-sequence-number", "batch-delete-messages"),
		pick(w, "renew-session-lock", "get-session-state", "set-session-state", "get-message-sessions"))
	fields := append(append(numbers(pick(w, w.numbers...)), toSchedule(w.message())...),
		str("lock-tokens"), pick(w, w.lockTokens...),
		str("disposition-status"), str(pick(w, "completed", "abandoned", "defered", "suspended")),
		str("properties-to-modify"), codec.Map(str("p"), codec.Int(1)), str("receiver-settle-mode"), codec.Uint(uint32(w.IntN(2))),
		str("session-id"), pick(w, "", "", str("a"), str("b")), str("session-state"), pick(w, codec.Null, codec.Binary("s")),
		str("from-sequence-number"), codec.Long(0), str("message-count"), codec.Int(3),
		str("enqueued-time-utc"), codec.Timestamp(time.Now()), str("last-updated-time"), codec.Timestamp(time.Time{}))
	properties := codec.Map(str("operation"), str("com.microsoft:"+operation))
	return (&amqp.Message{ApplicationProperties: properties, Body: amqp.ValueBody(codec.Map(fields...))}).Encode().Join()
}

// changeEntity ignores refusals, such as that of a forward to a deleted queue.
func (w *workload) changeEntity() {
	owner, q := w.service.Owner(), w.service.Namespace().DefaultQueue(pick(w, "q", "other", "sessions"))
	q.RequiresSession, q.DeadLetteringOnMessageExpiration, q.MaxDeliveryCount = q.Name == "sessions", w.IntN(2) == 0, pick(w, 1, 10)
	q.LockDuration, q.Status = pick(w, 5*time.Second, time.Minute), pick(w, 0, 0, 0, 0, model.ReceiveDisabled, model.SendDisabled)
	q.ForwardTo, q.ForwardDeadLetteredMessagesTo = pick(w, "", "", "", "", "t", "other"), pick(w, "", "", "", "q")
	switch w.IntN(8) {
	case 0:
		_ = owner.Delete(model.ServiceBus, "t/s")
		_, _ = owner.CreateSubscription("t", w.service.Namespace().DefaultSubscription("s"))
	case 1, 2:
		_ = owner.Delete(model.ServiceBus, q.Name)
		_, _ = owner.CreateQueue(q)
	default:
		_, _ = owner.CreateQueue(q)
		_ = owner.UpdateQueue(q)
	}
}

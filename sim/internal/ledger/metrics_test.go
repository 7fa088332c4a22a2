package ledger

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/queuelab/sim/internal/alloctest"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

func TestAFigureWithNoDataIsNull(t *testing.T) {
	result := newFixture(t).result()
	var null []string
	for _, m := range model.AllMetrics() {
		figure := result.Metrics.Get(m)
		assert.Zero(t, figure.Value, m)
		if !figure.Known {
			null = append(null, m.String())
		}
		if m.VariantOnly() {
			assert.False(t, result.MetricsOf("orders").Get(m).Known, m)
		}
	}
	assert.Equal(t, []string{
		"cost", "lastRunEnd", "utilization", "waitMean", "latencyMean", "latencyP50", "latencyP95", "latencyP99", "latencyMax",
		"workRedone", "roundTripMean", "roundTripP99", "costPerMillion", "endToEndP50", "endToEndP99", "endToEndMax", "computeCost",
	}, null)
	assert.Nil(t, result.MetricsOf("sales"), "a topic holds no copies")
	assert.Empty(t, result.Latency)
}

func TestEachFateIsCounted(t *testing.T) {
	b := newFixture(t)
	fates := []model.EventKind{
		model.EventComplete, model.EventDeadLetter, model.EventExpire, model.EventLose, model.EventCancel, model.EventForward,
	}
	for i, fate := range fates {
		for range i + 1 {
			b.move(fate, orders, b.send(0, orders), model.Available, model.Gone)
		}
	}
	for range 7 {
		b.send(0, orders)
	}
	b.expect("", figures{
		model.Enqueued: 28, model.Completed: 1, model.DeadLettered: 2, model.Expired: 3, model.Lost: 4, model.Cancelled: 5,
		model.Forwarded: 6, model.Pending: 7,
	})
}

func TestSends(t *testing.T) {
	b := newFixture(t)
	for i, kind := range []model.EventKind{model.EventDuplicate, model.EventUnmatched, model.EventClaimCheck} {
		for range i + 1 {
			m := b.offer(0)
			b.note(kind, sales, m)
			b.note(model.EventAcknowledge, sales, m)
		}
	}
	b.note(model.EventSendFail, sales, b.offer(0))
	b.offer(0) // still on its way
	b.expect("", figures{
		model.Offered: 8, model.Acknowledged: 6, model.SendFailed: 1, model.DuplicatesDropped: 1, model.Unmatched: 2,
		model.ClaimChecks: 3, model.SendPending: 1, model.Enqueued: 0,
	})
}

func TestSideQueuesStayOutOfTheVariant(t *testing.T) {
	b := newFixture(t)
	m := b.send(0, ordersDeadLetters, jobsPoison)
	b.at(second).handle(ordersDeadLetters, m)
	b.expect("", figures{model.Enqueued: 0, model.Runs: 0, model.Pending: 0, model.PeakBacklog: 0})
	b.expect("orders/$deadletterqueue", figures{model.Enqueued: 1, model.Completed: 1, model.PeakBacklog: 1, model.LatencyMax: 1})
	b.expect("jobs-poison", figures{model.Enqueued: 1, model.Pending: 1})
	for _, p := range b.result().Series.Points {
		assert.Zero(t, p.Succeeded)
	}
}

func TestAMessageThatFailsThenOutlivesItsLockThenIsCompleted(t *testing.T) {
	b := newFixture(t)
	m := b.at(second).send(0, orders)
	b.at(3*second).begin(orders, m)
	b.at(4*second).end(orders, m, second, model.HandlerFailed)
	b.giveBack(orders, m)

	b.begin(orders, m)
	b.at(9*second).end(orders, m, 5*second, model.None)
	b.note(model.EventLockLost, orders, m)
	b.giveBack(orders, m)

	b.begin(orders, m)
	b.at(11*second).end(orders, m, 2*second, model.None)
	b.complete(orders, m)

	b.at(20*second).expect("orders", figures{
		model.Deliveries: 3, model.Runs: 3, model.Reruns: 2, model.Completed: 1, model.DuplicateRuns: 1, model.LockLost: 1,
		model.OutOfOrder: 0,
		model.WaitMean:   2, model.LatencyMean: 8, model.LatencyP50: 8, model.LatencyMax: 8, model.LastRunEnd: 11,
		model.WorkRedone: 1 + 2, model.Utilization: 8.0 / (4 * 20),
	})
	// The function has 4 + 2 handlers, from 5s.
	b.expect("", figures{model.Utilization: 8.0 / (4*20 + 6*15), model.LockLost: 1, model.WorkRedone: 3, model.LastRunEnd: 11})
}

func TestACutRunTakesTimeAndNeverEnds(t *testing.T) {
	b := newFixture(t)
	m := b.send(0, orders)
	b.begin(orders, m)
	b.at(8*second).end(orders, m, 8*second, model.None).Kind = model.EventRunCut
	b.giveBack(orders, m)
	b.expect("orders", figures{model.Runs: 1, model.Utilization: 0.25, model.WorkRedone: 0})
	assert.False(t, b.result().Metrics.Get(model.LastRunEnd).Known)
	assert.Equal(t, model.Figure{Value: 8, Known: true, AtLeast: true}, b.result().Metrics.Get(model.LatencyMax))

	// The next run resumes from a checkpoint at 5s of the work, so 3s are done again.
	b.begin(orders, m)
	b.at(13*second).end(orders, m, 5*second, model.None).Resumed = 5 * second
	b.expect("orders", figures{model.WorkRedone: 3, model.DuplicateRuns: 0, model.LatencyMax: 13})
}

func TestDuplicatesAreCountedWithinOneEntity(t *testing.T) {
	b := newFixture(t)
	m := b.send(0, emea, apac, apac) // a rule's action made the third
	b.at(second).handle(emea, m)
	b.at(3*second).handle(apac, m)
	b.at(9*second).handle(apac, m)
	b.expect("sales/emea", figures{model.DuplicateRuns: 0})
	b.expect("", figures{model.Offered: 1, model.Enqueued: 3, model.DuplicateRuns: 1, model.LatencyMean: 2, model.WaitMean: 2})
}

func TestOrder(t *testing.T) {
	for name, c := range map[string]struct {
		sessions []message.Session
		instants [][]message.ID // who succeeds at each
		want     float64
	}{
		"in order":                       {[]message.Session{0, 0, 0}, [][]message.ID{{1}, {2}, {3}}, 0},
		"one falls behind":               {[]message.Session{0, 0, 0}, [][]message.ID{{2}, {3}, {1}}, 1},
		"one jumps ahead":                {[]message.Session{0, 0, 0}, [][]message.ID{{3}, {1}, {2}}, 2},
		"one instant has no order":       {[]message.Session{0, 0, 0}, [][]message.ID{{3, 2, 1}}, 0},
		"but it comes before the next":   {[]message.Session{0, 0, 0}, [][]message.ID{{3, 1}, {2}}, 1},
		"sessions do not race":           {[]message.Session{1, 2, 0}, [][]message.ID{{3}, {2}, {1}}, 0},
		"a session races itself":         {[]message.Session{1, 2, 1}, [][]message.ID{{3}, {2}, {1}}, 1},
		"a message that never ends well": {[]message.Session{0, 0, 0}, [][]message.ID{{2}, {3}}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			b := newFixture(t)
			for _, session := range c.sessions {
				b.send(session, orders)
			}
			for i, instant := range c.instants {
				for _, m := range instant {
					b.at(time.Duration(i)*second).handle(orders, m)
				}
			}
			b.expect("", figures{model.OutOfOrder: c.want})
		})
	}
}

func TestBacklogIsReadWhenAnInstantIsOver(t *testing.T) {
	b := newFixture(t)
	for range 5 {
		b.send(0, orders)
	}
	b.begin(orders, 1)
	b.begin(orders, 2)
	b.move(model.EventEnqueue, orders, 3, model.Gone, model.Scheduled)
	b.at(second).begin(orders, 3)
	b.begin(orders, 4)
	b.send(0, jobs)
	b.expect("orders", figures{model.PeakBacklog: 3})
	b.expect("jobs", figures{model.PeakBacklog: 1})
	b.expect("", figures{model.PeakBacklog: 3}) // not the sum of the peaks
}

func TestReplies(t *testing.T) {
	b := newFixture(t)
	b.note(model.EventReply, orders, 0).Span = second
	b.note(model.EventReply, orders, 0).Span = 4 * second
	b.note(model.EventReply, orders, 0).Cause = model.Misrouted
	b.expect("", figures{model.Replies: 3, model.MisroutedReplies: 1, model.RoundTripMean: 2.5, model.RoundTripP99: 4})
}

func TestCallsAndBilling(t *testing.T) {
	b := newFixture(t)
	for _, c := range []struct {
		operation model.Operation
		units     int32
		cause     model.Cause
	}{
		{model.OpSend, 2, model.None}, {model.OpSend, 0, model.ServiceBusy}, {model.OpComplete, 1, model.MessageLockLost},
		{model.OpReceive, 0, model.MissingRight}, {model.OpPutMessage, 1, model.None}, {model.OpPutMessage, 0, model.ServiceDown},
		{model.OpUpdateMessage, 1, model.None}, {model.OpGetMessages, 0, model.ServerBusy}, {model.OpDeleteMessage, 1, model.None},
		{model.OpGetMessages, 1, model.None},
	} {
		r := b.note(model.EventCall, 0, 0)
		r.Operation, r.Units, r.Cause = c.operation, c.units, c.cause
	}
	b.move(model.EventForward, ordersDeadLetters, b.send(0, ordersDeadLetters), model.Available, model.Gone) // SB-FWD-8
	b.expect("", figures{model.Calls: 9, model.Operations: 8, model.Throttled: 2, model.Unauthorized: 1, model.Logged: 0})
	assert.Equal(t, model.Usage{ServiceBusOperations: 4, StorageClass1: 3, StorageClass2: 1}, b.result().Usage)

	b.announce(model.EventStart, 0, model.Definition{Run: &model.RunDefinition{Storage: model.Account{Logging: true}}}) // SQ-LOG-1
	b.expect("", figures{model.Logged: 5})
	premium := model.RunDefinition{ServiceBus: model.Namespace{Tier: model.Premium}} // SB-BILL-5
	b.announce(model.EventStart, 0, model.Definition{Run: &premium})
	assert.Zero(t, b.result().Usage.ServiceBusOperations)
}

func TestStoredBytesAreAveragedOverTheRun(t *testing.T) {
	b := newFixture(t)
	m := b.offer(0)
	b.move(model.EventEnqueue, orders, m, model.Gone, model.Available).Size = 9999 // free (SB-BILL-5)
	b.at(2*second).move(model.EventEnqueue, jobs, m, model.Gone, model.Available).StoredBytes = 1000
	b.at(4*second).move(model.EventRenew, jobs, m, model.Available, model.Hidden).StoredBytes = 500
	assert.Equal(t, int64(2*1000+1500)/5, b.at(5*second).result().Usage.StorageMeanBytes)
	b.at(8*second).move(model.EventComplete, jobs, m, model.Hidden, model.Gone).StoredBytes = -1500
	assert.Equal(t, int64(2*1000+4*1500)/10, b.at(10*second).result().Usage.StorageMeanBytes)
}

func TestFaultsAreMarked(t *testing.T) {
	b := newFixture(t).at(second)
	for client, until := range []time.Duration{2: 5 * second, 3: 9 * second, 4: 2 * second} { // the producer is client 1
		if until > 0 {
			r := b.note(model.EventCrash, 0, 0)
			r.Client, r.Until = model.ClientID(client), until
		}
	}
	b.at(2*second).log.AddDetailed(b.now, model.EventOutage, 0, history.Detail{Target: "storage"}).Until = 3 * second
	b.log.AddDetailed(b.now, model.EventFailover, 0, history.Detail{Target: "servicebus"})
	b.note(model.EventDropLocks, emea, 0)
	mark := func(kind model.FaultKind, target string, from, to time.Duration) model.Mark {
		return model.Mark{Kind: kind, Target: target, Window: model.Window{From: from * second, To: to * second}}
	}
	assert.Equal(t, []model.Mark{
		mark(model.Crash, "worker", 1, 9), mark(model.Crash, "function", 1, 2), mark(model.Outage, "storage", 2, 3),
		mark(model.Failover, "servicebus", 2, 2), mark(model.DropLocks, "sales/emea", 2, 2),
	}, b.result().Marks)

	for range 2 * maxMarks {
		b.at(b.now+second).note(model.EventDropLocks, emea, 0)
	}
	assert.Len(t, b.result().Marks, maxMarks)
}

func TestACompletionIsASuccessForAClientWithNoRuns(t *testing.T) {
	b := newFixture(t)
	first, next := b.send(0, emea), b.send(0, emea)
	for i, m := range []message.ID{next, first} {
		b.at(time.Duration(i+1)*second).move(model.EventDeliver, emea, m, model.Available, model.Locked)
		b.move(model.EventComplete, emea, m, model.Locked, model.Gone).Client = person
	}
	last := len(b.log.Records) - 1
	records := slices.Clone(b.log.Records)
	assert.Equal(t, []history.Verdict{{Record: last, OutOfOrder: true}}, b.ledger.Read(&b.log))
	assert.Equal(t, records, b.log.Records, "the ledger only reads")
	b.log.Clear()
	b.expect("sales/emea", figures{model.Completed: 2, model.Runs: 0, model.Reruns: 0, model.LatencyMean: 1.5, model.OutOfOrder: 1})
}

func TestASteadyRunAllocatesNothing(t *testing.T) {
	const messages = 10_000
	var b *fixture
	assert.Zero(t, alloctest.SecondRound(func() func() {
		b = newFixture(t)
		return func() {
			for range messages {
				b.offers = 0
				m := b.send(1, emea, apac)
				b.handle(emea, m)
				b.handle(apac, m)
				b.read()
			}
		}
	}))
	b.expect("", figures{model.Completed: 4 * messages, model.DuplicateRuns: 0, model.OutOfOrder: 0}) // with the warm-up
}

package bus

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	at "example.com/queuelab/sim/serve/internal/amqp/amqptest"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

const day = 24 * time.Hour

// ahead is how far an annotation's date is from the client's now.
func ahead(m *amqp.Message, annotation string) time.Duration {
	date, _ := m.Annotations.Get(annotation).Time()
	return time.Until(date)
}

func TestASkipEndsALockOnceAndKeepsTheClientsDates(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		c := f.connect()
		c.Sender("q").Send(text("m"))
		receiver := c.Receiver("q").Credit(100, false)
		first := receiver.Receive()
		f.skip(59 * time.Second)
		c.ExpectNothing()

		f.skip(10*day - 59*time.Second)
		again := new(parse(t, receiver.Receive().Payload))
		c.ExpectNothing()
		assert.Equal(t, 1, count(again), "the receiver got nothing during the skip")
		assert.Equal(t, time.Minute, ahead(again, "x-opt-locked-until"))
		assert.Equal(t, -10*day, ahead(again, "x-opt-enqueued-time"))
		assert.Equal(t, "com.microsoft:message-lock-lost", at.Failure(c.Settle(first, accepted)))

		start := time.Now()
		f.skip(45 * time.Second)
		receiver.Receive()
		assert.Equal(t, 15*time.Second, time.Since(start), "the rest of the lock passes on the wall clock")
	})
}

func TestASkipBringsAScheduledMessageNearer(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		c := f.connect()
		f.skip(3 * day)
		c.Sender("q").Send(scheduledIn(time.Hour, "m"))
		receiver := c.Receiver("q").Credit(1, false)
		f.skip(time.Hour - time.Millisecond)
		c.ExpectNothing()
		start := time.Now()
		f.skip(time.Millisecond)
		assert.Zero(t, ahead(new(parse(t, receiver.Receive().Payload)), "x-opt-enqueued-time"))
		assert.Zero(t, time.Since(start))
	})
}

func TestASkipDoesNotAgeTokens(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		c, start, lastsAnHour := f.stranger(), time.Now(), token("root", "", time.Hour)
		f.skip(day) // nor the 20 s for the first one
		require.Equal(t, 202, c.put(lastsAnHour, ""))
		receiver := c.Receiver("q").Credit(1, false)
		f.skip(30 * day)
		other := f.stranger()
		require.Equal(t, 202, other.put(lastsAnHour, ""))
		other.Sender("q").Send(text("m"))
		receiver.Receive()
		assert.Equal(t, "amqp:unauthorized-access", receiver.Detached())
		assert.Equal(t, time.Hour, time.Since(start))
	})
}

func TestASkipEndsSessionLocksAndWaitsForASession(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		holder, waiter, start := f.connect(), f.connect(), time.Now()
		holder.Sender("sessions").Send(inSession("a", "m"))
		held := sessionLink(holder, str("a"), 0).Accepted()
		next(held)
		brief := sessionLink(waiter, codec.Null, 30*time.Second)
		f.skip(20 * time.Second)
		waiter.ExpectNothing()
		f.skip(10 * time.Second)
		assert.Equal(t, timedOut, brief.Refused())

		patient := sessionLink(waiter, codec.Null, time.Hour)
		f.skip(30 * time.Minute)
		assert.Equal(t, "com.microsoft:session-lock-lost", held.Detached())
		_, m := next(patient.Accepted())
		assert.Equal(t, 1, count(m), "SB-SESS-8")
		assert.Equal(t, time.Minute, ahead(m, "x-opt-locked-until"))
		assert.Zero(t, time.Since(start))
	})
}

func TestASkipRenewsTheCredits(t *testing.T) { // SB-THR-1, SB-THR-9
	withNamespace(t, func(t *testing.T, f fixture) {
		c, start := f.connect(), time.Now()
		sender := c.Sender("q")
		for range 2 {
			for range model.CreditsPerSecond - 1 {
				require.Empty(t, sender.Send(text("m")))
			}
			receiver := c.Receiver("q").Credit(2, false)
			receiver.Receive()
			assert.Equal(t, "com.microsoft:server-busy", sender.Send(text("m")))
			f.skip(time.Second)
			receiver.Receive()
			f.skip(time.Second)
		}
		assert.Zero(t, time.Since(start))
	})
}

func TestASkipPassesTheEntitiesOwnTimes(t *testing.T) {
	s := scenariotest.Variants(t, `
queues:
  q: {defaultMessageTimeToLive: 1h, requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 10m}
  other: {autoDeleteOnIdle: 1h}
  sessions: {autoDeleteOnIdle: 1h}
`)[0]
	withScenario(t, s, func(t *testing.T, f fixture) {
		c, idle := f.connect(), f.connect()
		sender, withID := c.Sender("q"), (&amqp.Message{Properties: codec.List(str("id")), Body: text("m")}).Encode().Join()
		for _, wait := range []time.Duration{0, 9 * time.Minute, time.Minute} {
			f.skip(wait)
			sender.Send(withID)
		}
		assert.Equal(t, []string{"enqueue #1", "duplicate #2", "enqueue #3"}, f.history(model.EventEnqueue, model.EventDuplicate), "SB-DUP-7")

		unused, waiting := idle.Sender("other"), c.Receiver("sessions").Credit(1, false)
		f.skip(day)
		assert.Equal(t, "amqp:not-found", unused.Detached(), "SB-TTL-7")
		idle.Sender("sessions").Send(text("a waiting receiver keeps its queue"))
		waiting.Receive()
		c.Receiver("q").Credit(1, false).ExpectNothing()
		assert.Equal(t, 2, f.metric("q", model.Expired))
	})
}

func TestRulesReadTheClientsDatesAfterASkip(t *testing.T) {
	s := scenariotest.Variants(t, `
queues: {q: {}}
topics:
  t:
    subscriptions:
      s: {forwardTo: q, rules: {r: {sql: 1=1, action: SET seen = sys.EnqueuedTimeUtc}}}
`)[0]
	withScenario(t, s, func(t *testing.T, f fixture) {
		c := f.connect()
		f.skip(day)
		c.Sender("t").Send(scheduledIn(time.Hour, "m"))
		start := time.Now()
		f.skip(time.Hour)
		_, m := next(c.Receiver("q"))
		assert.Zero(t, time.Since(start), "it does not wait again for a date that is still ahead")
		seen, _ := m.ApplicationProperties.Get("seen").Time()
		assert.Zero(t, time.Until(seen))
	})
}

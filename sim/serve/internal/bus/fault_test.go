package bus

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	at "example.com/queuelab/sim/serve/internal/amqp/amqptest"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

var disconnect = model.Fault{Kind: model.Disconnect, Target: model.RealClients}

func outage(lasts time.Duration) model.Fault {
	return model.Fault{Kind: model.Outage, Target: "servicebus", For: lasts}
}

// expectCut wants the socket to end with no detach and no close.
func (c client) expectCut() {
	c.T.Helper()
	for f, open := c.Next(); open; f, open = c.Next() {
		require.EqualValues(c.T, at.Flow, f.Code, "%q", f.Fields)
	}
}

func (p pair) complete(m *amqp.Message) answer {
	return p.call("update-disposition", str("lock-tokens"), lockTokensOf(m), str("disposition-status"), str("completed"))
}

func TestABrokenConnectionFreesSessionsAndKeepsMessageLocks(t *testing.T) {
	for _, fault := range []model.Fault{disconnect, outage(time.Millisecond)} {
		withNamespace(t, func(t *testing.T, f fixture) {
			holder, waiter, stranger := f.connect(), f.connect(), f.stranger()
			holder.Sender("q").Send(text("locked"))
			holder.Sender("sessions").Send(inSession("a", "in session"))
			_, locked := next(holder.Receiver("q"))
			next(sessionLink(holder, str("a"), 0).Accepted())
			sessionLink(waiter, codec.Null, time.Hour)

			f.cause(fault)
			for _, c := range []client{holder, waiter, stranger} {
				c.expectCut()
			}
			assert.Equal(t, []string{"session-accept", "session-release ConnectionLost"},
				f.history(model.EventSessionAccept, model.EventSessionRelease), "the waiter was cut too, so it got nothing")

			time.Sleep(time.Millisecond)
			c := f.connect()
			_, again := next(sessionLink(c, str("a"), 0).Accepted())
			assert.Zero(t, count(again), "SB-SESS-9")
			c.Receiver("q").Credit(1, false).ExpectNothing()
			assert.Equal(t, 200, c.manage("q").complete(locked).status, "SB-LOCK-14")
		})
	}
}

func TestACutRollsATransactionBack(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		c := f.connect()
		sender := c.Sender("q")
		declare(coordinatorOf(c)).send(sender, text("m"))
		f.cause(disconnect)
		assert.Equal(t, []string{"send-fail RolledBack #1"}, f.history(model.EventSendFail, model.EventEnqueue))
	})
}

func TestAnOutageRefusesEveryLinkUntilItEnds(t *testing.T) { // SB-NET-4
	withNamespace(t, func(t *testing.T, f fixture) {
		f.cause(outage(time.Hour))
		c := f.connect()
		assert.Equal(t, 202, c.put(token("root", "", time.Hour), "missing"), "it cannot know what exists")
		for _, ask := range []func() *at.Link{
			func() *at.Link { return c.Ask(false, "q", at.LinkOptions{}) },
			func() *at.Link { return c.Ask(true, "q", at.LinkOptions{}) },
			func() *at.Link { return c.Ask(false, "q/$management", at.LinkOptions{}) },
			func() *at.Link { return c.Ask(false, "", at.LinkOptions{Target: at.List(at.Coordinator)}) },
			func() *at.Link { return sessionLink(c, codec.Null, time.Minute) },
		} {
			assert.Equal(t, "amqp:internal-error", ask().Refused())
		}
		f.skip(time.Hour)
		assert.Empty(t, c.Sender("q").Send(text("m")))
	})
}

func TestAFailoverCutsConnectionsBeforeItFreesMessages(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		c := f.connect()
		c.Sender("q").Send(text("m"))
		before := parse(t, c.Receiver("q").Credit(5, false).Receive().Payload)
		f.cause(model.Fault{Kind: model.Failover, Target: "servicebus"})
		c.expectCut()

		c = f.connect()
		assert.Equal(t, "com.microsoft:message-lock-lost", c.manage("q").complete(&before).condition)
		_, after := next(c.Receiver("q"))
		assert.Zero(t, count(after))
	})
}

func TestDroppedLocks(t *testing.T) { // SB-LOCK-12
	withNamespace(t, func(t *testing.T, f fixture) {
		c := f.connect()
		c.Sender("q").Send(text("m"))
		receiver := c.Receiver("q")
		d, _ := next(receiver)
		f.cause(model.Fault{Kind: model.DropLocks, Target: "q"})
		assert.Equal(t, "com.microsoft:message-lock-lost", at.Failure(c.Settle(d, accepted)))
		_, again := next(receiver)
		assert.Zero(t, count(again))

		for _, credit := range []uint32{0, 1} {
			session := sessionLink(c, str("a"), 0).Accepted().Credit(credit, false)
			start := time.Now()
			f.cause(model.Fault{Kind: model.DropLocks, Target: "sessions"})
			assert.Equal(t, "com.microsoft:session-lock-lost", session.Detached())
			assert.Zero(t, time.Since(start))
		}
	})
}

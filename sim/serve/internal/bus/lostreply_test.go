package bus

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	at "example.com/queuelab/sim/serve/internal/amqp/amqptest"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

const timedOut = "com.microsoft:timeout"

// loseReplies loses every reply of these kinds for one second.
func (f fixture) loseReplies(kinds model.CallKinds) {
	f.cause(model.Fault{Kind: model.LoseReplies, Target: model.RealClients, Chance: 1, Calls: kinds, During: model.Window{To: time.Second}})
}

// ask makes a request whose reply does not come.
func (p pair) ask(operation string, fields ...codec.Value) {
	request := amqp.Message{
		Properties: codec.List(codec.Ulong(7)), Body: amqp.ValueBody(codec.Map(fields...)),
		ApplicationProperties: codec.Map(str("operation"), str("com.microsoft:"+operation)),
	}
	assert.Empty(p.requests.T, p.requests.Send(request.Encode().Join()))
	p.replies.ExpectNothing()
}

func TestASendWhoseReplyIsLostIsStored(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		c, start := f.connect(), time.Now()
		sender, m := c.Sender("q"), c.manage("q")
		f.loseReplies(model.Sends)
		sender.Post(text("m"), 0, "")
		c.ExpectNothing()
		assert.Len(t, m.peek(), 1, "other kinds of call are answered")
		time.Sleep(time.Second)
		assert.Empty(t, sender.Send(text("m")))
		assert.Equal(t, []string{"enqueue #1", "reply-lost Send #1", "send-fail ReplyLost #1", "enqueue #2", "acknowledge #2"},
			f.history(model.EventEnqueue, model.EventReplyLost, model.EventSendFail, model.EventAcknowledge))

		assert.Equal(t, timedOut, at.Failure(c.Outcome()), "SB-NET-5")
		assert.Equal(t, 65*time.Second, time.Since(start))
	})
}

func TestTheRetryOfASettlementWhoseReplyIsLostFindsNoLock(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		c := f.connect()
		sender, receiver := c.Sender("q"), c.Receiver("q")
		f.loseReplies(model.Settlements)
		var deliveries [3]at.Delivery
		for i := range deliveries {
			sender.Send(text("m"))
			deliveries[i], _ = next(receiver)
			c.Send(at.Disposition, codec.True, deliveries[i].ID, "", codec.Bool(i == 2), accepted) // The last expects no reply.
			c.ExpectNothing()
		}
		time.Sleep(time.Second)
		assert.Equal(t, "com.microsoft:message-lock-lost", at.Failure(c.Settle(deliveries[0], accepted)))
		assert.Equal(t, []string{
			"complete #1", "reply-lost Complete #1", "complete #2", "reply-lost Complete #2", "complete #3", "lock-lost Complete MessageLockLost #1",
		}, f.history(model.EventComplete, model.EventReplyLost, model.EventLockLost))

		late := c.Expect(at.Disposition)
		assert.Equal(t, deliveries[1].ID, late.Fields.Field(1), "only the one that was not tried again")
		assert.Equal(t, timedOut, at.Failure(late.Fields.Field(4)))
		c.ExpectNothing()
	})
}

func TestALostDeliveryKeepsItsCreditUntilTheClientGivesUp(t *testing.T) {
	for name, c := range map[string]struct {
		tryTimeout, want time.Duration
		giveUp           func(*at.Link)
	}{
		"by default":             {0, time.Minute, func(*at.Link) {}},
		"as another link says":   {4 * time.Second, 4 * time.Second, func(*at.Link) {}},
		"when it asks once more": {0, time.Second, func(l *at.Link) { l.Credit(1, false) }},
	} {
		t.Run(name, func(t *testing.T) {
			withNamespace(t, func(t *testing.T, f fixture) {
				peer, start := f.connect(), time.Now()
				sender := peer.Ask(false, "q", at.LinkOptions{
					Properties: codec.Map(sym("com.microsoft:timeout"), codec.Uint(uint32(c.tryTimeout.Milliseconds()))),
				}).Accepted()
				sender.Send(text("lost"))
				sender.Send(text("next"))
				f.loseReplies(model.Receives)
				receiver := peer.Ask(true, "q", at.LinkOptions{Presettled: true}).Accepted().Credit(1, false)
				peer.ExpectNothing()
				time.Sleep(time.Second)
				c.giveUp(receiver)
				assert.Equal(t, "next", new(parse(t, receiver.Receive().Payload)).Content())
				assert.Equal(t, c.want, time.Since(start))
				assert.Equal(t, []string{"reply-lost Receive #1", "lose ReplyLost #1", "complete #2"},
					f.history(model.EventReplyLost, model.EventLose, model.EventComplete))
			})
		})
	}
}

func TestADrainUsesUpTheCreditOfALostDelivery(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		c := f.connect()
		sender, receiver := c.Sender("q"), c.Receiver("q")
		for range 3 {
			sender.Send(text("m"))
		}
		f.loseReplies(model.Receives)
		receiver.Credit(2, false).ExpectNothing()
		const deliveryCount, linkCredit = 5, 6
		drained := receiver.Credit(2, true).Expect(at.Flow)
		assert.Equal(t, [2]int{2, 0}, [2]int{drained.Int(deliveryCount), drained.Int(linkCredit)})
		assert.Equal(t, 2, f.metric("q", model.Deliveries))

		time.Sleep(2 * time.Minute)
		c.ExpectNothing()
		_, again := next(c.Receiver("q"))
		assert.Equal(t, 1, count(again), "its lock ran out, which counts")
	})
}

func TestASessionWhoseAcceptIsLostIsHeldUntilItsLinkEnds(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		a, b := f.connect(), f.connect()
		f.loseReplies(model.Receives)
		lost := sessionLink(a, str("s"), 0)
		a.ExpectNothing()
		time.Sleep(time.Second)
		assert.Equal(t, "com.microsoft:session-cannot-be-locked", sessionLink(b, str("s"), 0).Refused())
		a.Send(at.Detach, lost.Handle, codec.True)
		assert.Empty(t, lost.Refused())
		sessionLink(b, str("s"), 0).Accepted().Close()

		f.loseReplies(model.Receives)
		assert.Equal(t, timedOut, sessionLink(a, str("s"), 0).Refused(), "SB-NET-5")
	})
}

func TestLostRepliesToRequests(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		c := f.connect()
		m := c.manage("q")
		c.Sender("q").Send(text("m"))
		d, locked := next(c.Receiver("q"))

		f.loseReplies(model.Settlements)
		m.ask("renew-lock", str("lock-tokens"), lockTokensOf(locked))
		assert.Equal(t, 200, c.manage("t/Subscriptions/s").call("enumerate-rules").status)
		assert.Equal(t, 202, c.put(token("root", "", time.Hour), ""))
		time.Sleep(time.Second)
		c.Settle(d, deferred)

		f.loseReplies(model.Sends | model.Receives)
		m.ask("schedule-message", toSchedule(scheduledIn(time.Hour, "later"))...)
		m.ask("receive-by-sequence-number", append(numbers(1), str("receiver-settle-mode"), codec.Uint(0))...)
		assert.Equal(t, []string{
			"renew #1", "reply-lost RenewLock #1", "reply-lost Send #2", "reply-lost ReceiveDeferred #1", "lose ReplyLost #1",
		}, f.history(model.EventRenew, model.EventReplyLost, model.EventLose))
		assert.Len(t, m.peek(), 1)

		late := parse(t, m.replies.Receive().Payload)
		assert.Equal(t, timedOut, late.ApplicationProperties.Get("errorCondition").Text(), "SB-NET-5")
		assert.Equal(t, codec.Ulong(7), late.Properties.Field(amqp.CorrelationID))
	})
}

func TestOnlyTheCommitOfATransactionLosesItsReply(t *testing.T) {
	withNamespace(t, func(t *testing.T, f fixture) {
		c := f.connect()
		sender := c.Sender("q")
		sender.Send(text("in"))
		d, _ := next(c.Receiver("q"))
		coordinator := coordinatorOf(c)
		f.loseReplies(model.AllCalls)
		undone := declare(coordinator)
		undone.send(sender, text("never"))
		assert.Empty(t, undone.discharge(true))

		tx, start := declare(coordinator), time.Now()
		assert.Equal(t, tx.state(accepted), c.Settle(d, tx.state(accepted)))
		assert.Equal(t, tx.state(accepted), tx.send(sender, text("out")))
		assert.Equal(t, timedOut, tx.discharge(false))
		assert.Equal(t, 65*time.Second, time.Since(start))
		assert.ElementsMatch(t, []string{"enqueue #1", "complete #1", "enqueue #3", "reply-lost Commit #1", "reply-lost Commit #3"},
			f.history(model.EventEnqueue, model.EventComplete, model.EventReplyLost))
	})
}

package bus

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

func TestASimulatedMessageReachesARealReceiver(t *testing.T) {
	s := scenariotest.Variants(t, `
queues: {sessions: {requiresSession: true}}
producers:
  shop:
    {to: sessions, count: 1, messageId: "order-{n}", sessionId: ann, size: 3KB, subject: new, timeToLive: 1h, properties: {total: 12, vip: true}}
`)[0]
	withScenario(t, s, func(t *testing.T, f fixture) {
		c := f.connect()
		session := sessionLink(c, codec.Null, time.Minute).Accepted()
		assert.Equal(t, str("ann"), sessionOf(session))
		d, m := next(session)
		assert.Equal(t, strings.Repeat(".", 3*1024), m.Content())
		assert.Equal(t, []codec.Value{str("order-1"), str("new"), str("ann")},
			[]codec.Value{m.Properties.Field(amqp.MessageID), m.Properties.Field(amqp.Subject), m.Properties.Field(amqp.GroupID)})
		assert.Equal(t, 3_600_000, integer(m.Header.Field(amqp.HeaderTTL)))
		assert.Equal(t, 12, integer(m.ApplicationProperties.Get("total")))
		assert.True(t, m.ApplicationProperties.Get("vip").Bool())
		assert.Equal(t, accepted, c.Settle(d, accepted))
		time.Sleep(time.Second) // for the producer to hear its reply
		assert.Equal(t, 1, f.metric("sessions", model.Completed))
	})
}

func TestARealMessageReachesASimulatedConsumer(t *testing.T) {
	s := scenariotest.Variants(t, `
queues: {q: {}, other: {}}
consumers:
  worker: {from: q, work: 10s, handle: [{send: {to: other}}]}
`)[0]
	withScenario(t, s, func(t *testing.T, f fixture) {
		c := f.connect()
		time.Sleep(time.Second)
		start := time.Now()
		c.Sender("q").Send(text("m"))
		next(c.Receiver("other"))
		assert.InDelta(t, 10, time.Since(start).Seconds(), 0.1)
		time.Sleep(time.Second)
		assert.Equal(t, 1, f.metric("q", model.Completed))
	})
}

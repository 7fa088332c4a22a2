package watch

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

func viewServer(t *testing.T, scenario string, config serve.Config) (liveViewer, *serve.Server) {
	t.Helper()
	live := NewLive()
	config.Scenario, config.Watcher, config.NoThrottle = scenariotest.Variants(t, scenario)[0], live.Observe, true
	server, err := serve.Start(config)
	require.NoError(t, err)
	t.Cleanup(server.Close)
	v := viewServices(t, live, server, LiveOptions{Variables: server.ShownVariables(), Welcome: server.Welcome})
	v.screen.SetSize(120, 40)
	return v, server
}

func served(id, body string, properties ...filter.Property) serve.Message {
	m := serve.Message{Body: body, Fields: filter.Message{User: properties}}
	m.Fields.System[filter.MessageID] = filter.String(id)
	return m
}

const salesTopic = `
queues: {orders: {}}
producers: {unused: {to: orders, count: 1}}
topics:
  sales:
    subscriptions:
      all: {}
      big: {rules: {over5: {sql: "amount > 5", action: "SET size = 'big'"}}}
`

func TestACopyIsShownWithThePropertiesThatItsReceiverWouldRead(t *testing.T) {
	v, server := viewServer(t, salesTopic, serve.Config{})
	sale := served("0efb8775-e6a1-4f2f-99ba-7a8434dc1cb1", `{"item": "tea"}`, filter.Property{Name: "amount", Value: filter.Int(9)})
	sale.Fields.System[filter.Label] = filter.String("new-sale")
	require.NoError(t, server.Send("sales", sale))
	require.NoError(t, server.DeadLetter("sales/big", "SoldOut"))
	assertShows(t, v.whole(), `(?s)↳ all.*●0efb877….*↳ big.*dead +1 ✕0efb877….*✕0efb877… SoldOut`, `0efb877… is dead-lettered: SoldOut`)
	assertShows(t, v.after("m"), `2 messages`, `sales/all +waiting +0 +\{"item": "tea"\}`, `sales/big +dead-lettered +1`)
	assertShows(t, v.after("SIZE=big\n"), `in sales/big/\$deadletterqueue`, `MessageId +0efb8775-e6a1-4f2f-99ba-7a8434dc1cb1`,
		`Subject +new-sale`, `SequenceNumber +1 `, `DeadLetterReason +SoldOut`, `amount +9 \(integer\)`, `size +big \(string\)`,
		`Body \(15 B\)`, `(?s)sends 0efb877… to sales.*Rule over5 matches.*receives.*is dead-lettered: SoldOut`)
}

func TestTheBrokersOwnReasonForADeadLetterIsAzures(t *testing.T) { // SB-DLQ-11
	v, _ := viewServer(t, `
queues: {orders: {maxDeliveryCount: 2}}
producers: {shop: {to: orders, count: 1}}
consumers: {worker: {from: orders, work: 1s, handle: [{then: fail}]}}`, serve.Config{Simulate: []string{"shop", "worker"}})
	assertShows(t, v.after("T"), `shop ─+▶ orders +1 sent`, `▶ worker 1`, `Time skips ahead by 5m`,
		`✕1 MaxDeliveryCountExceeded \(Message could not be consumed after 2 delivery attempts.\)`)
	assertShows(t, v.after("wc"), `worker 1\* +DOWN for`, `You killed worker 1`)
}

func TestASendersTextStaysTextAndLittleOfItIsKept(t *testing.T) {
	v, server := viewServer(t, salesTopic, serve.Config{})
	const hostile = "\x1b]0;title\a\u202e"
	properties := []filter.Property{{Name: hostile, Value: filter.String(hostile)}}
	for i := range 40 {
		properties = append(properties, filter.Property{Name: fmt.Sprint("p", i), Value: filter.String(strings.Repeat("ก", 300))})
	}
	require.NoError(t, server.Send("orders", served(hostile, hostile+strings.Repeat("ข", 50_000), properties...), served("raw", "\xff\x00")))
	require.NoError(t, server.DeadLetter("orders", hostile))
	v.screen.SetSize(120, 100)
	for _, keys := range []string{"", "e", "\x1bm", "title\n"} {
		screen := v.after(keys)
		assert.Contains(t, screen, `\x1b]0;title\a`, "%q", keys)
		assert.NotRegexp(t, "[\x1b\a\u202e\ufffd]", screen, "%q", keys)
	}
	assertShows(t, v.whole(), `and 3\d more`, `This is only its start`)
	assertShows(t, v.after("\x1b\x1bmraw\n"), `ff00`, `in hex`)
}

func TestAResetNeedsItsKeyTwiceInARow(t *testing.T) {
	v, server := viewServer(t, salesTopic, serve.Config{})
	require.NoError(t, server.Send("orders", served("m1", "body")))
	assertShows(t, v.after("rjr"), `●m1`, `Press r again`)
	assertShows(t, v.after("r"), `sent 0`, `You reset the services`)
	assert.NotContains(t, v.whole(), "m1")
	assertShows(t, v.after("r"), `Press r again`)
}

// The services wait for both of these.
func BenchmarkLive(b *testing.B) {
	start := func(b *testing.B, queues int, live *Live) *serve.Server {
		scenario := &model.Scenario{ServiceBus: model.DefaultNamespace(), Storage: model.DefaultAccount(), Until: model.Never}
		for i := range queues {
			scenario.Queues = append(scenario.Queues, queue(fmt.Sprint("q", i)))
		}
		config := serve.Config{Scenario: scenario, NoThrottle: true}
		if live != nil {
			config.Watcher = live.Observe
		}
		server, err := serve.Start(config)
		require.NoError(b, err)
		b.Cleanup(server.Close)
		return server
	}
	for name, live := range map[string]*Live{"send/watched": NewLive(), "send/unwatched": nil} {
		b.Run(name, func(b *testing.B) {
			server, m := start(b, 1, live), served("m", strings.Repeat("x", 256))
			for b.Loop() {
				require.NoError(b, server.Send("q0", m))
			}
		})
	}
	for _, queues := range []int{10, 10_000} {
		b.Run(fmt.Sprint("frame/queues=", queues), func(b *testing.B) {
			live := NewLive()
			server := start(b, queues, live)
			for i := range 10_000 {
				require.NoError(b, server.Send(fmt.Sprint("q", i%queues), served("m", "body")))
			}
			p := newLivePlayer(live, server, LiveOptions{})
			for b.Loop() {
				p.readFrame(118, 37)
			}
		})
	}
}

func TestAFloodASkipOfDaysAndAResetLeaveThePictureRight(t *testing.T) {
	v, server := viewServer(t, `
queues: {orders: {}}
producers: {unused: {to: orders, count: 1}}
consumers: {worker: {from: orders, work: 1ms, start: 1h}}`, serve.Config{Simulate: []string{"worker"}})
	const count = 10_000
	sent := make(chan error)
	go func() {
		var err error
		for i := 0; i < count && err == nil; i++ {
			err = server.Send("orders", served(fmt.Sprint("m", i), "body"))
		}
		sent <- err
	}()
	v.after("m\x1b") // while they come
	require.NoError(t, <-sent)
	assertShows(t, v.whole(), `waiting +10,000 █`, `backlog 10,000`)
	assert.Len(t, v.run.records.byKey, maxRecords[storedGroup])

	require.NoError(t, server.Skip(30*24*time.Hour))
	assertShows(t, v.whole(), `live  30d 00:`, `waiting +0`, `sent 10,000  completed 10,000`, `backlog 0, peak 10,000`)
	assert.Len(t, v.run.records.byKey, maxRecords[goneGroup])

	v.after("m")
	require.NoError(t, server.Reset())
	assertShows(t, v.after("x"), `No message has been sent yet`)
	assertShows(t, v.after("\x1b"), `live  \d+:\d\d `, `sent 0  completed 0`, `The services are reset`)
}

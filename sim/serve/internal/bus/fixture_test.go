package bus

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	at "example.com/queuelab/sim/serve/internal/amqp/amqptest"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
	"example.com/queuelab/sim/serve/internal/auth"
	"example.com/queuelab/sim/serve/internal/live"
)

var (
	str, sym = codec.String, codec.Symbol

	accepted, released = at.List(at.Accepted), at.List(at.Released)
	abandoned          = at.List(at.Modified, codec.False, codec.False)
	deferred           = at.List(at.Modified, codec.False, codec.True)
)

// fixture is a Standard namespace with the queues q, other and sessions, and the subscription t/s.
type fixture struct {
	*Namespace
	t      *testing.T
	events *[]model.Event // behind the service's lock
}

// withNamespace runs a test on a clock of its own. Afterwards, every client is gone and must have left nothing behind.
func withNamespace(t *testing.T, test func(*testing.T, fixture)) {
	n := model.DefaultNamespace()
	sessions, topic := n.DefaultQueue("sessions"), n.DefaultTopic("t")
	sessions.RequiresSession, topic.Subscriptions = true, []model.Subscription{n.DefaultSubscription("s")}
	withScenario(t, &model.Scenario{
		ServiceBus: n, Until: model.Never,
		Queues: []model.Queue{n.DefaultQueue("q"), n.DefaultQueue("other"), sessions}, Topics: []model.Topic{topic},
	}, test)
}

// withScenario is withNamespace for a scenario, whose entities have some of those names. Its clients are played.
func withScenario(t *testing.T, scenario *model.Scenario, test func(*testing.T, fixture)) {
	synctest.Test(t, func(t *testing.T) {
		var events []model.Event
		s := live.New(model.RunDefinition{ServiceBus: scenario.ServiceBus}, false, func(e model.Event) { events = append(events, e) })
		require.NoError(t, s.Play(scenario, nil))
		f := fixture{New(s, &auth.Keys{Rules: []auth.Rule{
			{Name: "root", Rights: model.RightManage, Key: "key"}, {Name: "send", Rights: model.RightSend, Key: "key"},
		}}), t, &events}
		t.Cleanup(f.checkNothingIsLeft) // It runs after the peers' own.
		test(t, f)
	})
}

func (f fixture) checkNothingIsLeft() {
	s := f.service
	s.Do(func() {
		assert.Equal(f.t, [5]int{}, [5]int{len(f.open), f.connections, f.links, len(f.linksOf), len(f.held)})
		for _, name := range []string{"q", "other", "sessions", "t"} {
			_ = s.Owner().Delete(model.ServiceBus, name) // The test may have deleted it.
		}
		_, err := s.Result()
		assert.NoError(f.t, err)
		assert.Zero(f.t, s.Messages.Len(), "messages that something still refers to")
	})
	s.Stop()
}

func (f fixture) metric(entity string, m model.Metric) (n int) {
	synctest.Wait()
	f.service.Do(func() {
		result, err := f.service.Result()
		require.NoError(f.t, err)
		n = int(result.MetricsOf(entity).Get(m).Value)
	})
	return n
}

func (f fixture) cause(fault model.Fault) {
	synctest.Wait()
	f.service.Do(func() { require.NoError(f.t, f.service.AddFault(fault)) })
}

func (f fixture) skip(by time.Duration) {
	synctest.Wait()
	f.service.Do(func() { f.service.Skip(by) })
}

// history describes the events of these kinds so far: each one's kind, and any operation, cause and message's offer.
func (f fixture) history(kinds ...model.EventKind) (lines []string) {
	synctest.Wait()
	f.service.Do(func() {
		for _, e := range *f.events {
			if slices.Contains(kinds, e.Kind) {
				line := fmt.Sprintln(e.Kind, e.Operation, e.Cause, strings.TrimPrefix(fmt.Sprint("#", e.Offer), "#0"))
				lines = append(lines, strings.Join(strings.Fields(line), " "))
			}
		}
	})
	return lines
}

// token follows SB-SAS-3 and SB-SAS-4.
func token(rule, path string, lasts time.Duration) string {
	resource, expiry := url.QueryEscape("sb://host/"+path), time.Now().Add(lasts).Unix()
	mac := hmac.New(sha256.New, []byte("key"))
	fmt.Fprintf(mac, "%s\n%d", resource, expiry)
	signature := url.QueryEscape(base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	return fmt.Sprintf("SharedAccessSignature sr=%s&sig=%s&se=%d&skn=%s", resource, signature, expiry, rule)
}

type client struct {
	*at.Peer
	cbs pair
}

func (f fixture) stranger(openFields ...codec.Value) client {
	p := at.Dial(f.t, f.Serve).Open(openFields...)
	return client{p, attachPair(p, "$cbs")}
}

func (f fixture) connect(openFields ...codec.Value) client {
	c := f.stranger(openFields...)
	require.Equal(f.t, 202, c.put(token("root", "", 1000*time.Hour), ""))
	return c
}

func (c client) put(token, audience string) int {
	reply := c.cbs.request("", codec.Map(str("operation"), str("put-token"), str("name"), str("amqp://host/"+audience)), str(token))
	return integer(reply.ApplicationProperties.Get("status-code"))
}

func (c client) manage(entity string) pair { return attachPair(c.Peer, entity+"/$management") }

// pair is the links to one node.
type pair struct{ requests, replies *at.Link }

func attachPair(p *at.Peer, address string) pair {
	return pair{p.Sender(address), p.Receiver(address).Credit(1<<20, false)}
}

func (p pair) request(state, properties, body codec.Value) amqp.Message {
	p.requests.T.Helper()
	request := amqp.Message{Properties: codec.List(codec.Ulong(7)), ApplicationProperties: properties, Body: amqp.ValueBody(body)}
	p.requests.Post(request.Encode().Join(), 0, state)
	reply := parse(p.requests.T, p.replies.Receive().Payload)
	require.Empty(p.requests.T, at.Failure(p.requests.Outcome()))
	require.Equal(p.requests.T, codec.Ulong(7), reply.Properties.Field(amqp.CorrelationID), "the request's id, in its own type")
	return reply
}

type answer struct {
	status    int
	condition string
	body      codec.Value
}

func (p pair) call(operation string, fields ...codec.Value) answer {
	return p.callIn("", operation, fields...)
}

func (p pair) callIn(state codec.Value, operation string, fields ...codec.Value) answer {
	p.requests.T.Helper()
	reply := p.request(state, codec.Map(str("operation"), str("com.microsoft:"+operation)), codec.Map(fields...))
	properties := reply.ApplicationProperties
	return answer{integer(properties.Get("statusCode")), properties.Get("errorCondition").Text(), reply.Value()}
}

func (p pair) peek() []amqp.Message {
	return messagesOf(p.requests.T, p.call("peek-message", str("from-sequence-number"), codec.Long(0), str("message-count"), codec.Int(250)))
}

func messagesOf(t *testing.T, a answer) (messages []amqp.Message) {
	for entry := range a.body.Get("messages").Items() {
		messages = append(messages, parse(t, entry.Get("message").Bytes()))
	}
	return messages
}

func integer(v codec.Value) int {
	n, _ := v.Int()
	return int(n)
}

func parse(t *testing.T, encoded string) amqp.Message {
	m, err := amqp.ParseMessage(encoded)
	require.Nil(t, err)
	return m
}

func text(body string) string { return amqp.DataBody(body) }

func inSession(id, body string) string {
	var properties [amqp.PropertyFields]codec.Value
	properties[amqp.GroupID] = str(id)
	return (&amqp.Message{Properties: codec.List(properties[:]...), Body: text(body)}).Encode().Join()
}

func scheduledIn(d time.Duration, body string) string {
	due := codec.Map(sym("x-opt-scheduled-enqueue-time"), codec.Timestamp(time.Now().Add(d)))
	return (&amqp.Message{Annotations: due, Body: text(body)}).Encode().Join()
}

// next gives one credit, and waits for its message.
func next(l *at.Link) (at.Delivery, *amqp.Message) {
	l.T.Helper()
	d := l.Credit(1, false).Receive()
	return d, new(parse(l.T, d.Payload))
}

func count(m *amqp.Message) int { return integer(m.Header.Field(amqp.HeaderDeliveryCount)) }

func lockTokensOf(m *amqp.Message) codec.Value {
	return codec.Array(m.DeliveryAnnotations.Get("x-opt-lock-token"))
}

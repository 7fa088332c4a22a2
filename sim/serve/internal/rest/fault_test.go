package rest

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/auth"
	"example.com/queuelab/sim/serve/internal/live"
)

// played is a fixture on the wall clock of a synctest bubble, where faults, skips and simulated clients act.
type played struct {
	*fixture
	events []model.Event
}

func withPlayed(t *testing.T, clients string, test func(*testing.T, *played)) {
	s := scenariotest.Variants(t, "queues: {orders: {service: storage}}\n"+clients)[0]
	synctest.Test(t, func(t *testing.T) {
		p := &played{fixture: &fixture{TB: t, now: time.Now().UTC()}}
		p.service = live.New(model.RunDefinition{Storage: s.Storage}, false, func(e model.Event) { p.events = append(p.events, e) })
		require.NoError(t, p.service.Play(s, nil))
		p.handler = New(p.service, &auth.Keys{AnyEntraToken: true, Accounts: []auth.Account{{Name: "acme", Key: []byte(firstKey)}}})
		test(t, p)
		p.service.Stop()
		p.result() // It fails if a message is not accounted for.
	})
}

func (p *played) cause(f model.Fault) {
	p.service.Do(func() { require.NoError(p, p.service.AddFault(f)) })
}

func (p *played) skipTime(by time.Duration) { p.service.Do(func() { p.service.Skip(by) }) }

func (p *played) loseReplies(kinds model.CallKinds) {
	p.cause(model.Fault{Kind: model.LoseReplies, Target: model.RealClients, Chance: 1, Calls: kinds, During: model.Window{To: time.Second}})
}

// unanswered makes a request that gets no reply, and returns how long the server kept silent.
func (p *played) unanswered(patience time.Duration, method, target, body string) time.Duration {
	ctx, cancel := context.WithTimeout(p.Context(), patience)
	defer cancel()
	request := newRequest(method, target, body, "Authorization", p.token(time.Hour), "x-ms-version", version).WithContext(ctx)
	recorder, start := httptest.NewRecorder(), time.Now()
	assert.PanicsWithValue(p, http.ErrAbortHandler, func() { p.handler.ServeHTTP(recorder, request) })
	assert.Empty(p, recorder.Header())
	return time.Since(start)
}

func TestACallWhoseReplyIsLostTakesEffect(t *testing.T) {
	withPlayed(t, "", func(t *testing.T, p *played) {
		p.loseReplies(model.Sends)
		assert.Empty(t, p.get(""), "other kinds of call are answered")
		assert.Equal(t, 5*time.Second, p.unanswered(5*time.Second, "POST", "/orders/messages", messageXML("m")))

		p.loseReplies(model.Receives)
		p.unanswered(time.Second, "GET", "/orders/messages", "")
		assert.Empty(t, p.get(""), "it is hidden")
		time.Sleep(30 * time.Second)
		m := p.get("")[0]
		assert.Equal(t, "2", m.DequeueCount)

		p.loseReplies(model.Settlements)
		p.do("PUT", "/other", "").is(201)
		assert.Equal(t, 2*time.Minute, p.unanswered(time.Hour, "DELETE", m.path(), ""), "the bound")
		p.do("DELETE", m.path(), "").fails(404, "MessageNotFound") // SQ-DEL-2

		var lost []model.Operation
		for _, e := range p.events {
			if e.Kind == model.EventReplyLost {
				lost = append(lost, e.Operation)
			}
		}
		assert.Equal(t, []model.Operation{model.OpPutMessage, model.OpGetMessages, model.OpDeleteMessage}, lost)
	})
}

func TestASkipShortensTheSilenceOfALostReply(t *testing.T) {
	withPlayed(t, "", func(t *testing.T, p *played) {
		p.loseReplies(model.Sends)
		time.AfterFunc(time.Second, func() { p.skipTime(110 * time.Second) })
		assert.Equal(t, 10*time.Second, p.unanswered(time.Hour, "POST", "/orders/messages", messageXML("m")))
	})
}

func TestAnOutageGives503UntilItEnds(t *testing.T) {
	withPlayed(t, "", func(t *testing.T, p *played) {
		p.loseReplies(model.AllCalls) // A service that is down has no reply to lose.
		p.cause(model.Fault{Kind: model.Outage, Target: "storage", For: time.Hour})
		p.do("POST", "/orders/messages", messageXML("m")).fails(503, "ServerBusy")
		p.do("GET", "/missing/messages", "").fails(503, "ServerBusy")
		p.do("PUT", "/other", "").fails(503, "ServerBusy")
		p.skipTime(time.Hour)
		assert.Empty(t, p.get(""))
	})
}

func TestASkipMovesDeadlinesAndNotDatesOrSignatures(t *testing.T) {
	withPlayed(t, "", func(t *testing.T, p *played) {
		sas := queueSAS("sp=rp&se=" + p.iso(time.Minute))
		p.put("m", "")
		first := p.get("visibilitytimeout=600")[0]
		p.skipTime(599 * time.Second)
		assert.Empty(t, p.get(""))
		p.skipTime(time.Second)

		reply := p.send("GET", "/orders/messages?"+sas, "").is(200)
		again := reply.messages()[0]
		assert.Equal(t, p.in(0), reply.header("Date"))
		assert.Equal(t, []string{p.in(-10 * time.Minute), p.in(30 * time.Second), p.in(7*24*time.Hour - 10*time.Minute)},
			[]string{again.InsertionTime, again.TimeNextVisible, again.ExpirationTime})
		p.do("DELETE", first.path(), "").fails(404, "MessageNotFound")

		p.skipTime(7 * 24 * time.Hour)
		assert.Empty(t, p.get(""), "SQ-TTL-1")
		p.do("DELETE", "/orders", "").is(204)
		p.do("PUT", "/orders", "").fails(409, "QueueBeingDeleted") // SQ-QUEUE-4
		p.skipTime(time.Minute)
		p.do("PUT", "/orders", "").is(201)
	})
}

func TestASimulatedMessageHasABodyOfItsSize(t *testing.T) {
	const producers = `
producers:
  plain: {to: orders, count: 1, size: 100B}
  encoded: {to: orders, count: 1, size: 100B, encoding: base64}
`
	withPlayed(t, producers, func(t *testing.T, p *played) {
		time.Sleep(time.Second)
		body, got := strings.Repeat(".", 100), p.get("numofmessages=2")
		require.Len(t, got, 2)
		assert.ElementsMatch(t, []string{body, base64.StdEncoding.EncodeToString([]byte(body))}, []string{got[0].MessageText, got[1].MessageText})
		p.do("DELETE", got[0].path(), "").is(204)
	})
}

func TestARealMessageReachesASimulatedConsumer(t *testing.T) {
	withPlayed(t, "consumers: {worker: {from: orders, work: 1s}}", func(t *testing.T, p *played) {
		p.put("m", "")
		time.Sleep(2 * time.Minute)
		assert.Equal(t, 1, p.metric(model.Completed))
	})
}

package servicebus

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// TestScripts runs the stories in testdata. A namespace command starts each afresh; see [declare].
//
//	send A B... [to=] [size=] [overhead=] [header=] [padding=] [partitionKey=] [id=] [session=] [timeToLive=] [scheduledAt=]
//	    [user.NAME=] [copies=]      cancel A [in=]      peek [in=] [from=] [count=] [session=]
//	receive [from=] [count=] [mode=] [session=] [sequenceNumber=] [wait= as=RECEIVER] [linger=] [idle=] [client=]
//	disconnect RECEIVER
//	complete, abandon, dead-letter, defer, renew, inspect DELIVERY [user.NAME=] [padding=] [reason=] [description=]
//	accept [from=] [name=] [wait= as=RECEIVER]      close, renew-session, get-state SESSION      set-state SESSION [TEXT]
//	commit A B... [complete=|abandon=] [cancel=] [from=] [to=] [crossEntity=true]
//	close-connection SESSION [opened=]      drop-locks      failover [planned=true]      count      history      wait
//
// Any command takes at= (the time; otherwise it stands still). The entity is the first declared unless one is named. One
// send is one batch. Deliveries of A are A1, A2 and so on, and the locks of session x are x1, x2. Answers to calls that
// waited are shown under the command during which they came. The ledger checks conservation after every command.
func TestScripts(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) {
		datadriven.RunTest(t, path, new(script).step)
	})
}

type script struct {
	*fixture
	*statement
	labels    []string // by message id, less 1
	sequences map[string]int64
	held      map[string]received
	locks     map[string]sessionOf
	issued    map[string]int
	taken     map[model.EntityID]int64
	history   []string // since the last history command
}

type received struct {
	message.Delivery
	from *Entity
}

type sessionOf struct {
	message.SessionToken
	in     *Entity
	holder model.ClientID
}

var settlements = map[string]model.Operation{
	"complete": model.OpComplete, "abandon": model.OpAbandon, "dead-letter": model.OpDeadLetter, "defer": model.OpDefer,
}

func (s *script) step(t *testing.T, d *datadriven.TestData) string {
	s.statement = newStatement(t, d.Cmd, d.CmdArgs)
	defer func() { require.Empty(t, s.settings, d.Pos) }()
	if d.Cmd == "namespace" {
		*s = script{
			fixture: newFixture(declare(s.statement, d.Input)), statement: s.statement, sequences: map[string]int64{},
			held: map[string]received{}, locks: map[string]sessionOf{}, issued: map[string]int{}, taken: map[model.EntityID]int64{},
		}
		return ""
	}
	s.Advance(s.duration("at", s.now))
	lines := s.answers()
	s.readHistory()
	if reply, status := s.do(); status != model.None || reply != "" {
		lines = append(lines, cmp.Or(status.String(), reply))
	}
	lines = append(lines, s.answers()...)
	s.readHistory()
	return strings.Join(lines, "\n")
}

func (s *script) do() (reply string, status model.Cause) {
	switch s.verb {
	case "send":
		batch := s.envelopes()
		status = s.send(s.entity("to"), batch)
		for _, m := range batch {
			s.sequences[s.labels[m.Message-1]] = m.SequenceNumber
		}
	case "commit":
		status = s.transaction()
	case "cancel":
		status = s.entity("in").CancelScheduled(known(s, s.sequences, s.names[0]))
	case "receive":
		return s.receive(), model.None
	case "accept":
		return s.acceptSession(), model.None
	case "disconnect":
		s.Withdraw(s.calls[slices.IndexFunc(s.calls, func(c *call) bool { return c.name == s.names[0] })].wait)
	case "complete", "abandon", "dead-letter", "defer":
		d := known(s, s.held, s.names[0])
		status = s.settle(d)
	case "renew":
		d := known(s, s.held, s.names[0])
		until, status := d.from.Settle(&message.Settlement{Delivery: &d.Delivery, How: model.OpRenewLock})
		return "lockedUntil=" + inSeconds(until), status
	case "inspect":
		return known(s, s.held, s.names[0]).inspect(), model.None
	case "close", "renew-session", "get-state", "set-state":
		return s.onSession(known(s, s.locks, s.names[0]))
	case "close-connection":
		s.Disconnect(known(s, s.locks, s.names[0]).holder, s.duration("opened", 0))
	case "drop-locks":
		s.entity("of").DropLocks()
	case "failover":
		s.Failover(s.is("planned"))
	case "peek":
		return s.peek()
	case "count":
		return s.count(), model.None
	case "history":
		reply, s.history = strings.Join(s.history, "\n"), nil
		return cmp.Or(reply, "nothing"), model.None
	default:
		require.Equal(s.t, "wait", s.verb)
		return "", model.None
	}
	return "ok", status
}

func (s *script) settle(d received) model.Cause {
	_, status := d.from.Settle(&message.Settlement{
		Delivery: &d.Delivery, How: settlements[s.verb], Properties: s.properties(),
		Reason: s.word("reason", ""), Description: s.word("description", ""),
	})
	return status
}

func (s *script) peek() (string, model.Cause) {
	in, lock := s.entity("in"), sessionOf{}
	if name, given := s.take("session"); given {
		lock = known(s, s.locks, name)
	}
	peeked, status := in.Peek(lock.holder, lock.SessionToken, s.sequence("from"), int(s.number("count", 10)), nil)
	if len(peeked) > 10 {
		return fmt.Sprint(len(peeked), " messages"), status
	}
	var lines []string
	for _, d := range peeked {
		lines = append(lines, fmt.Sprintf("%s sequenceNumber=%s %v", s.labels[d.Message-1], sequenceText(d.SequenceNumber), d.State))
	}
	return cmp.Or(strings.Join(lines, "\n"), "nothing"), status
}

func (s *script) properties() (properties []filter.Property) {
	for _, key := range slices.Sorted(maps.Keys(s.settings)) {
		if name, isProperty := strings.CutPrefix(key, "user."); isProperty {
			properties = append(properties, filter.Property{Name: name, Value: filter.Int(s.number(key, 0))})
		}
	}
	if n := s.number("padding", 0); n > 0 {
		properties = append(properties, filter.Property{Name: "padding", Value: filter.String(strings.Repeat(".", int(n)))})
	}
	return properties
}

func known[T any](s *script, things map[string]T, name string) T {
	thing, found := things[name]
	require.True(s.t, found, "%s: there is no %s", s.verb, name)
	return thing
}

func (s *script) entity(key string) *Entity { return s.named(s.word(key, s.declared[0].Name)) }

func (s *script) envelopes() (batch []message.Envelope) {
	var m filter.Message
	if session, given := s.take("session"); given {
		m.System[filter.SessionID] = filter.String(strings.Trim(session, `"`))
	}
	keys := strings.Split(s.word("partitionKey", ""), ",")
	m.User = s.properties()
	id, copies := s.word("id", ""), s.number("copies", 1)
	envelope := message.Envelope{
		Size: s.number("size", 100), Overhead: s.number("overhead", 0), HeaderSize: s.number("header", 0),
		TimeToLive: s.duration("timeToLive", 0), ScheduledAt: s.duration("scheduledAt", 0),
	}
	for i, name := range slices.Repeat(s.names, int(copies)) {
		if key := keys[i%len(keys)]; key != "" {
			m.System[filter.PartitionKey] = filter.String(key)
		}
		m.System[filter.MessageID] = filter.String(cmp.Or(id, name))
		envelope.Message, s.labels = s.offer(m), append(s.labels, name)
		batch = append(batch, envelope)
	}
	return batch
}

func (s *script) transaction() model.Cause {
	tx := message.Transaction{Via: s.entity("from").id, CrossEntity: s.is("crossEntity")}
	for _, verb := range slices.Sorted(maps.Keys(settlements)) {
		for name := range strings.FieldsFuncSeq(s.word(verb, ""), func(r rune) bool { return r == ',' }) {
			d := known(s, s.held, name)
			tx.Via = d.from.id
			tx.Settlements = append(tx.Settlements, message.Settlement{Delivery: &d.Delivery, How: settlements[verb]})
		}
	}
	if name, given := s.take("cancel"); given {
		tx.Cancels = []message.Cancel{{In: tx.Via, SequenceNumber: known(s, s.sequences, name)}}
	}
	to := s.entity("to")
	for _, m := range s.envelopes() {
		tx.Sends = append(tx.Sends, message.Send{To: to.id, Envelope: m})
	}
	status := s.commit(&tx)
	for _, m := range tx.Sends {
		s.sequences[s.labels[m.Message-1]] = m.SequenceNumber
	}
	return status
}

func (s *script) receive() string {
	from, count := s.entity("from"), int32(s.number("count", 1))
	r := message.Receive{
		Count: count, Enough: count, Wait: s.duration("wait", 0), Linger: s.duration("linger", 0), Idle: s.duration("idle", 0),
		Mode: oneOf(s.statement, "mode", map[string]model.Mode{"receive-and-delete": model.ReceiveAndDelete}),
	}
	holder := model.ClientID(s.number("client", 0))
	if name, given := s.take("session"); given {
		lock := known(s, s.locks, name)
		from, r.Session, holder = lock.in, lock.SessionToken, lock.holder
	}
	c := s.newCall(from, r, holder)
	if sequence := s.sequence("sequenceNumber"); sequence != 0 {
		from.ReceiveDeferred(&c.request, sequence)
		return ""
	}
	return s.waiting(c, from.Receive(&c.request))
}

func (s *script) acceptSession() string {
	c := s.newCall(s.entity("from"), message.Receive{Wait: s.duration("wait", 0)}, 0)
	if name, given := s.take("name"); given {
		c.entity.AcceptSession(&c.request, strings.Trim(name, `"`))
		return ""
	}
	return s.waiting(c, c.entity.AcceptNextSession(&c.request))
}

func (s *script) waiting(c *call, w Wait) string {
	c.wait = w
	if w == 0 {
		return ""
	}
	c.name = s.word("as", "receiver")
	return "waiting"
}

func (s *script) onSession(lock sessionOf) (string, model.Cause) {
	switch s.verb {
	case "renew-session":
		until, status := lock.in.RenewSessionLock(lock.holder, lock.SessionToken)
		return "lockedUntil=" + inSeconds(until), status
	case "get-state":
		state, status := lock.in.SessionState(lock.holder, lock.SessionToken)
		return cmp.Or(string(state), "null"), status
	case "set-state":
		state := strings.Join(s.names[1:], " ") + strings.Repeat(".", int(s.number("size", 0)))
		return "ok", lock.in.SetSessionState(lock.holder, lock.SessionToken, []byte(state))
	}
	lock.in.CloseSession(lock.holder, lock.SessionToken)
	return "ok", model.None
}

// answers describes the calls that have been answered, and names what they were given.
func (s *script) answers() (lines []string) {
	for _, c := range s.answered {
		var parts []string
		for _, d := range c.deliveries {
			parts = append(parts, s.handOver(c, d))
		}
		if lock := c.session; lock.Token != (message.SessionToken{}) {
			name := s.issue(lock.ID)
			s.locks[name] = sessionOf{lock.Token, c.entity, c.request.By}
			parts = append(parts, fmt.Sprintf("session %s lockedUntil=%s", name, inSeconds(lock.LockedUntil)))
		}
		if c.status != model.None || parts == nil {
			parts = append(parts, cmp.Or(c.status.String(), "nothing"))
		}
		if len(parts) > 10 {
			parts = []string{fmt.Sprint(len(parts), " messages")}
		}
		for _, part := range parts {
			if c.name != "" {
				part = fmt.Sprintf("%s at %s: %s", c.name, inSeconds(c.answeredAt), part)
			}
			lines = append(lines, part)
		}
	}
	s.answered = nil
	return lines
}

func (s *script) issue(name string) string {
	s.issued[name]++
	return fmt.Sprint(name, s.issued[name])
}

func (s *script) handOver(c *call, d message.Delivery) string {
	name := s.issue(s.labels[d.Message-1])
	s.held[name] = received{d, c.entity}
	text := fmt.Sprintf("%s sequenceNumber=%s deliveryCount=%d", name, sequenceText(d.SequenceNumber), d.Count)
	if d.Reason != model.None {
		text += " reason=" + d.Reason.String()
	}
	return text
}

// inspect gives the rest of what a receiver can read.
func (d received) inspect() string {
	text := fmt.Sprintf("enqueued=%s expires=%s", inSeconds(d.EnqueuedAt), inSeconds(d.ExpiresAt))
	if d.FirstSequence >= 1<<48 {
		text += " enqueuedSequenceNumber=" + sequenceText(d.FirstSequence)
	}
	if d.LockedUntil != 0 {
		text += " lockedUntil=" + inSeconds(d.LockedUntil)
	}
	if m := d.Edited; m != nil {
		if source := m.System[filter.DeadLetterSource]; !source.IsNull() {
			text += " DeadLetterSource=" + source.Text()
		}
		for _, p := range m.User {
			text += fmt.Sprintf(" user.%s=%s", p.Name, p.Value.Text())
		}
	}
	return text
}

// count lists the entities that hold anything.
func (s *script) count() string {
	var lines []string
	for _, declared := range s.declared {
		if e := s.named(declared.Name); e.Len() > 0 {
			lines = append(lines, fmt.Sprintf("%s: %d, of which %d available", declared.Name, e.Len(), e.Available()))
		}
	}
	return cmp.Or(strings.Join(lines, "\n"), "empty")
}

// readHistory keeps what the broker did of its own accord for the history command, and has the ledger check all records.
func (s *script) readHistory() {
	for _, r := range s.records.Records {
		if r.To == model.Taken {
			s.taken[r.Entity]++
		}
		switch r.Kind {
		case model.EventDuplicate, model.EventUnmatched, model.EventActivate, model.EventRelease, model.EventDeadLetter,
			model.EventExpire, model.EventLose, model.EventForward:
			s.history = append(s.history, strings.TrimSpace(
				fmt.Sprintf("%s %v %s in %s %v", inSeconds(r.At), r.Kind, s.labels[r.Message-1], s.declared[r.Entity-1].Name,
					r.Cause)))
		}
	}
	s.account(s.t, s.taken)
}

// sequence reads a sequence number as [sequenceText] writes it.
func (s *script) sequence(key string) int64 {
	var high, low int64
	text := s.word(key, "0")
	if !strings.Contains(text, ":") {
		text = "0:" + text
	}
	_, err := fmt.Sscanf(text, "%d:%d", &high, &low)
	require.NoError(s.t, err)
	return high<<48 + low
}

// sequenceText writes the top 16 bits, unless they are 0, and the low 48 apart (SB-ORD-2).
func sequenceText(n int64) string {
	return strings.TrimPrefix(fmt.Sprintf("%d:%d", n>>48, n%(1<<48)), "0:")
}

func inSeconds(d time.Duration) string {
	if d == model.Never {
		return "never"
	}
	return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) + "s"
}

package sandbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/text"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

const (
	mostDetailed = 4 // messages that a reply describes one by one
	peekCount    = 10
)

// waitingReceive is a call that has had no answer yet.
type waitingReceive struct {
	*sim.Call
	client *client
	from   *model.EntityDefinition
	until  time.Duration
}

func (st *step) receive() error {
	if n := len(st.args); n == 2 && quantity.MatchString(st.args[1].text) {
		return mistake("Write count=%s for that many messages, or sequenceNumber=%[1]s for a deferred one.", st.args[1].text)
	}
	from, err := st.target(1)
	if err != nil {
		return err
	}
	if from.Service == model.Storage {
		return st.get(from)
	}
	mode := decode(st, "mode", yf.Enum[model.Mode](modeKey.Values...), model.PeekLock)
	count, wait := st.number("count", 1, 1, maxCount), st.duration("wait", 0)
	prefetch, sequenceNumber := int32(st.number("prefetchCount", 0, 0, maxCount)), st.sequenceNumber(0)
	var buffered int32
	if c := st.findClient(st.actorName()); c != nil {
		_, buffered = c.Buffered(from.Name)
		if buffered > 0 && !st.has("mode") {
			mode = c.bufferMode[from.ID]
		}
		if !st.has("prefetchCount") && mode == c.bufferMode[from.ID] {
			prefetch = buffered
		}
	}
	switch {
	case st.err != nil:
		return st.err
	case st.has("visibilityTimeout"):
		return cannot("Only Storage has a visibility timeout. On Service Bus, set lockDuration: update %s lockDuration=30s",
			cmp.Or(from.Parent, from.Name))
	case sequenceNumber > 0 && len(st.among(append([]key{countKey}, serviceBusReceiveKeys...))) > 1:
		return mistake("sequenceNumber names one message, so it goes with no other key but as.")
	case wait > 0 && prefetch > 0:
		return cannot("In the sandbox, a receive cannot wait on a prefetch buffer. Use the command wait, and receive again.")
	case wait > 0 && slices.ContainsFunc(st.waiting,
		func(r *waitingReceive) bool { return r.client.name == st.actorName() && r.from.ID == from.ID }):
		return cannot("That receiver is waiting already. For another one, add as=NAME.")
	}
	c := st.actor()
	if sequenceNumber > 0 {
		st.declareReceiver(c, from, model.PeekLock, 0)
		st.show(sdk.ReceiveDeferred(sequenceNumber))
		messages, err := c.ReceiveDeferred(from.Name, sequenceNumber)
		st.sayReceived(call{op: model.OpReceiveDeferred, entity: from, client: c}, messages, err)
		return nil
	}
	st.declareReceiver(c, from, mode, prefetch)
	st.show(sdk.Receive(count, wait))
	about := call{op: model.OpReceive, entity: from, client: c}
	if prefetch != buffered || buffered > 0 && mode != c.bufferMode[from.ID] {
		if err := c.Prefetch(from.Name, mode, prefetch); err != nil {
			st.refused(err, about)
			return nil
		}
		if buffered > 0 {
			st.say("The old prefetch buffer is closed, and the messages in it are dropped.")
		}
		c.bufferMode[st.Entity(from.Name).ID] = mode
		st.narrate()
	}
	if prefetch > 0 {
		messages, err := c.ReceiveBuffered(from.Name, int32(count))
		st.sayReceived(about, messages, err)
		return nil
	}
	pending := c.BeginReceive(from.Name, mode, int32(count), wait)
	if pending.Done() {
		messages, err := pending.Result()
		st.sayReceived(about, messages, err)
		return nil
	}
	st.narrate()
	st.waiting = append(st.waiting, &waitingReceive{pending, c, st.Entity(from.Name), st.Now() + wait})
	st.say("No message is available. "+c.subject("{wait|waits} for one, until %s."), clock(st.Now()+wait))
	return nil
}

func (st *step) receiverOf(c *client, from *model.EntityDefinition) sdk.Receiver {
	r := sdk.Receiver{From: from.Entity}
	if from.Kind.IsDeadLetterQueue() {
		r.From, r.SubQueue = st.Entity(from.Parent).Entity, from.Kind
	}
	if id, accepted := c.Session(from.Name); accepted {
		r.Sessions, r.Session = true, &id
	}
	return r
}

func (st *step) declareReceiver(c *client, from *model.EntityDefinition, mode model.Mode, prefetch int32) {
	r := st.receiverOf(c, from)
	r.Mode, r.Prefetch = mode, prefetch
	st.declare(c, "receiver", r.Code())
}

// visibilityTimeout reads the visibility timeout of a call to Storage.
func (st *step) visibilityTimeout(otherwise time.Duration) (time.Duration, error) {
	d := st.duration("visibilityTimeout", otherwise)
	if st.err == nil && d%time.Second != 0 {
		return 0, mistake("Storage counts in whole seconds, so visibilityTimeout cannot be %s.", span(d))
	}
	return d, st.err
}

func (st *step) get(from *model.EntityDefinition) error {
	if given := st.among(serviceBusReceiveKeys); len(given) > 0 {
		if given[0].key == "wait" {
			return cannot("A Storage queue has no long polling: a receive returns at once, even with no message. Leave out wait.")
		}
		return cannot("Only Service Bus has %s, and %s is a Storage queue.", given[0].key, from.Name)
	}
	count := st.number("count", 1, 1, maxCount)
	timeout, err := st.visibilityTimeout(model.DefaultVisibilityTimeout)
	if err != nil {
		return err
	}
	c, given := st.actor(), &timeout
	if !st.has("visibilityTimeout") {
		given = nil
	}
	st.declare(c, "queue", sdk.Queue(from.Name, false))
	st.show(sdk.Get(count, given))
	messages, err := c.Get(from.Name, count, timeout)
	st.sayReceived(call{op: model.OpGetMessages, entity: from, client: c}, messages, err)
	return nil
}

func (st *step) sayReceived(about call, messages []*sim.Message, err error) {
	_, buffered := about.client.Buffered(about.entity.Name)
	if buffered == 0 || len(messages) == 0 {
		st.narrate() // What the receive found expired comes first.
	}
	switch id, inSession := about.client.Session(about.entity.Name); {
	case len(messages) > 0:
		st.said = append(st.said, st.received(about.client, messages, "")...)
	case err != nil:
		st.refused(err, about)
	case about.op == model.OpGetMessages:
		st.say("No message is visible in %s. The call returns at once.", about.entity.Name)
	case inSession:
		st.say("No message is available in the session %s.", quote(id))
	default:
		st.say("No message is available in %s.", place(about.entity.Name))
	}
}

// received remembers the messages that a client has got, and describes them. When is "" for now.
func (st *step) received(c *client, messages []*sim.Message, when string) (paras []text.Para) {
	who := ""
	if c.name != you || when != "" {
		who = c.subject("{receive|receives} ")
	}
	for _, m := range messages {
		if d := st.remember(c, m); len(messages) <= mostDetailed {
			paras = append(paras, text.Literal(text.Normal, "%s%s%s: %s", who, labelOf(m), when, st.describeDelivery(d, when == "")))
			paras = append(paras, propertyLine(st.propertiesOf(m))...)
		}
	}
	if last := messages[len(messages)-1]; len(messages) > mostDetailed {
		paras = append(paras, text.Literal(text.Normal, "%s%s%s: %s", c.subject("{receive|receives} "), list(numbersOf(messages)), when,
			st.describeLock(last, when == "")))
	}
	return paras
}

func (st *step) describeDelivery(d *delivery, now bool) string {
	switch {
	case d.receipt != "":
		return fmt.Sprintf("dequeue count %d, %s, pop receipt %s", d.Fields.DeliveryCount, st.describeLock(d.Message, now), d.receipt)
	case d.LockedUntil == 0:
		return st.describeLock(d.Message, now)
	}
	return fmt.Sprintf("delivery %d, %s", d.Fields.DeliveryCount, st.describeLock(d.Message, now))
}

func (st *step) describeLock(m *sim.Message, now bool) string {
	switch {
	case m.Entity.Service == model.Storage:
		return "invisible until " + clock(m.LockedUntil)
	case m.LockedUntil == 0:
		return "removed from " + place(m.Entity.Name) + " at once, with no lock"
	case now && m.LockedUntil <= st.Now() && !m.Entity.RequiresSession:
		return "but its lock expired at " + clock(m.LockedUntil) + ", in the prefetch buffer"
	}
	return "locked until " + clock(m.LockedUntil)
}

// propertiesOf lists the properties that someone has set. The MessageId that a message gets by itself is left out.
func (w *world) propertiesOf(m *sim.Message) []string {
	return append(systemProperties(m, w.messages[m.Number-1].hasID), applicationProperties(m)...)
}

func propertyLine(properties []string) []text.Para {
	if len(properties) == 0 {
		return nil
	}
	return []text.Para{text.Para{Text: strings.Join(some(properties, 20), ", ")}.After("   ", text.Normal)}
}

func (st *step) sayProperties(properties []string) {
	st.said = append(st.said, propertyLine(properties)...)
}

// addAnswers tells of the waiting receives that have ended.
func (st *step) addAnswers(r *report, events []model.Event) {
	st.waiting = slices.DeleteFunc(st.waiting, func(w *waitingReceive) bool {
		if !w.Done() {
			return false
		}
		at := min(st.Now(), w.until)
		if i := slices.IndexFunc(events, func(e model.Event) bool {
			return e.Kind == model.EventCall && e.Operation == model.OpReceive && e.ClientID == w.client.ID() && e.EntityID == w.from.ID
		}); i >= 0 {
			at = events[i].At
		}
		switch messages, err := w.Result(); {
		case len(messages) > 0:
			r.addText(at, st.received(w.client, messages, " at "+clock(at))...)
		case err != nil:
			r.addText(at, text.Literal(text.Bad, "%s", w.client.subject("{stop|stops} waiting. ")+
				st.explain(err, call{op: model.OpReceive, entity: w.from, client: w.client})))
		default:
			r.addText(at, text.Literal(text.Normal,
				w.client.subject("{stop|stops} waiting at %s, with no message. That is not an error."), clock(at)))
		}
		return true
	})
}

func (st *step) peek() error {
	from, err := st.target(1)
	if err != nil {
		return err
	}
	count, first := st.number("count", peekCount, 1, maxCount), st.sequenceNumber(1)
	if st.err != nil {
		return st.err
	}
	if st.has("sequenceNumber") && from.Service == model.Storage {
		return cannot("A Storage queue has no sequence numbers. A peek always reads its first messages.")
	}
	c, about := st.actor(), call{op: model.OpPeek, entity: from}
	if about.client = c; from.Service == model.Storage {
		about.op = model.OpPeekMessages
		st.declare(c, "queue", sdk.Queue(from.Name, false))
		st.show(sdk.PeekStorage(count))
	} else {
		st.declareReceiver(c, from, model.PeekLock, 0)
		st.show(sdk.Peek(count, first))
	}
	messages, err := c.PeekFrom(from.Name, first, count)
	switch {
	case err != nil:
		st.refused(err, about)
	case len(messages) == 0:
		st.say("The peek finds no message in %s.", place(from.Name))
	case len(messages) > mostDetailed:
		st.say("The peek finds %s, and changes nothing.", list(numbersOf(messages)))
	default:
		st.say("The peek finds %s, and changes nothing.", text.Plural(len(messages), "message"))
		for _, m := range messages {
			st.say("%s%s", labelOf(m), describePeeked(m))
			st.sayProperties(st.propertiesOf(m))
		}
	}
	if len(messages) > 0 && st.isPartitioned(from.Name) {
		st.say("A peek reads one partition. To read on: peek %s sequenceNumber=%d", shortName(from.Name),
			messages[len(messages)-1].Fields.SequenceNumber+1)
	}
	return nil
}

func describePeeked(m *sim.Message) string {
	switch {
	case m.Entity.Service == model.Storage:
		return fmt.Sprintf(": dequeue count %d", m.Fields.DeliveryCount)
	case m.State == model.Deferred:
		return fmt.Sprintf(": deferred, sequence number %d", m.Fields.SequenceNumber)
	case m.State == model.Scheduled:
		return ": scheduled for " + clock(m.EnqueuedAt)
	}
	return ""
}

package sandbox

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// draft is a message as a command gives it. Its texts may hold {n}.
type draft struct {
	sdk.Message
	base64 bool
}

// bodiesOf gives a body for each word if all are in quotes, and otherwise one of all the words.
func bodiesOf(words []word) []string {
	if len(words) == 0 || slices.ContainsFunc(words, func(w word) bool { return !w.quoted }) {
		if len(words) > 1 {
			words = slices.Clone(words)
			for i, w := range words {
				if w.quoted { // as in JSON that has no quotes around it
					words[i].text = `"` + w.text + `"`
				}
			}
		}
		return []string{joinWords(words)}
	}
	bodies := make([]string, len(words))
	for i, w := range words {
		bodies[i] = w.text
	}
	return bodies
}

// readDraft reads all of a message but its body.
func (st *step) readDraft(to *model.EntityDefinition) (d draft, _ error) {
	settings := st.among(messageKeys())
	if timeout, given := st.value("visibilityTimeout"); given { // Storage's name for a delay
		if to.Service != model.Storage || st.has("delay") {
			return d, mistake("To make a message available later, give one delay, as in delay=30s.")
		}
		settings = append(settings, setting{key: "delay", word: word{text: timeout}})
	}
	for i, s := range settings {
		if s.key == "timeToLive" && s.text == "-1" { // as Storage's API has it
			settings[i].text = "never"
		}
	}
	t, err := readPart(settings, func(n *yf.Node) (model.Template, error) { return scenarios.ReadMessage(to.Service, n) })
	if err != nil {
		return d, err
	}
	d.Size, _ = t.Size.Literal.AsInt()
	var hasProperties bool
	d.Fields, hasProperties = st.fields()
	d.Fields.TimeToLive, d.Delay, d.base64 = t.TimeToLive, max(t.Delay, t.ScheduledAt-st.Now()), t.Base64
	switch {
	case st.has("size") && t.Size.Kind != model.Literal:
		return d, mistake("size is one size for all of the messages, such as 300KB.")
	case d.Size > model.GB:
		return d, cannot("The sandbox sends a message of 1 GB at most.")
	case hasProperties && to.Service == model.Storage:
		return d, cannot("A Storage message has no properties that you can set. Put the value in its body.")
	}
	return d, nil
}

// numbered puts a message's number in place of each {n}.
func (d draft) numbered(n int) draft {
	fill := func(v filter.Value) filter.Value {
		if v.Kind() != filter.KindString {
			return v
		}
		return filter.String(strings.ReplaceAll(v.Text(), model.NumberMark, strconv.Itoa(n)))
	}
	d.Body, d.Fields = fill(filter.String(d.Body)).Text(), *d.Fields.Clone()
	for i := range d.Fields.System {
		d.Fields.System[i] = fill(d.Fields.System[i])
	}
	for i := range d.Fields.User {
		d.Fields.User[i].Value = fill(d.Fields.User[i].Value)
	}
	return d
}

func (st *step) outgoing(d draft) sim.Outgoing {
	out := sim.Outgoing{Body: d.Body, Padding: max(d.Size-int64(len(d.Body)), 0), Fields: d.Fields, Base64: d.base64}
	if d.Delay > 0 {
		out.Fields.ScheduledEnqueueTime = model.SimulatedEpoch().Add(st.Now() + d.Delay)
	}
	return out
}

func (st *step) send() error {
	if n := len(st.args); n > 2 && st.args[n-2].is("to") && st.lookUp(st.args[0].text) == nil { // send "hello" to orders
		st.args = append([]word{st.args[n-1]}, st.args[:n-2]...)
	}
	to, err := st.target(maxLine)
	if err != nil {
		return err
	}
	template, err := st.readDraft(to)
	bodies, batch := bodiesOf(st.args[1:]), st.flag("batch")
	count := st.number("count", len(bodies), 1, maxCount)
	if len(st.args) == 1 && !st.has("size") {
		bodies[0] = "message " + model.NumberMark
	}
	switch {
	case err != nil || st.err != nil:
		return cmp.Or(err, st.err)
	case len(bodies) > 1 && count != len(bodies):
		return mistake("Give several bodies, or one body and count, but not both.")
	case batch && to.Service == model.Storage:
		return cannot("Storage has no batch send. Each message needs a call of its own.")
	}
	if err := st.checkRoom(to, count); err != nil {
		return err
	}
	first, drafts := len(st.messages)+1, make([]draft, count)
	for i := range drafts {
		template.Body = bodies[i%len(bodies)]
		if drafts[i] = template.numbered(first + i); st.has("size") && int64(len(drafts[i].Body)) > template.Size {
			return mistake("The body is larger than size. Raise size, or leave it out.")
		}
	}
	c := st.actor()
	st.declareSender(c, to, template.base64)
	st.show(sendCode(to, template, drafts, sdk.Numbers{First: first, Count: count}, len(bodies) == 1, batch))
	st.sendAll(c, to, drafts, batch)
	return nil
}

func (st *step) declareSender(c *client, to *model.EntityDefinition, base64 bool) {
	if to.Service == model.Storage {
		st.declare(c, "queue", sdk.Queue(to.Name, base64))
	} else {
		st.declare(c, "sender", sdk.Sender(to.Entity))
	}
}

func sendCode(to *model.EntityDefinition, template draft, drafts []draft, n sdk.Numbers, oneBody, batch bool) (code sdk.Code) {
	send := sdk.Send
	if to.Service == model.Storage {
		send = sdk.Put
	}
	switch {
	case oneBody && n.Count > 1 && batch:
		return sdk.SendRepeated(template.Message, n)
	case oneBody && n.Count > 1:
		return send(template.Message, n)
	}
	var messages []sdk.Message
	for _, d := range drafts {
		messages = append(messages, d.Message)
	}
	if batch {
		return sdk.SendBatch(messages)
	}
	for i, m := range messages {
		one := send(m, sdk.Numbers{Count: 1})
		if i > 0 {
			one.CSharp[0] = strings.TrimPrefix(one.CSharp[0], "long ")
		}
		code = code.Then(one)
	}
	return code
}

// checkRoom refuses a send that could take the sandbox past its limits.
func (w *world) checkRoom(to *model.EntityDefinition, count int) error {
	switch {
	case len(w.messages)+count > maxMessages:
		return cannot("The sandbox sends %s messages at most. Type reset to start again.", text.Count(maxMessages))
	case count*w.mostCopies(to, 0, map[forwarded]int{}) > maxCopies:
		return cannot("This could make more than %s copies, which is the sandbox's limit for one command.", text.Count(maxCopies))
	}
	return nil
}

type forwarded struct {
	to   model.EntityID
	hops int
}

// mostCopies bounds the work that one message makes: each rule may give a copy, and each copy may be forwarded.
func (w *world) mostCopies(e *model.EntityDefinition, hops int, known map[forwarded]int) int {
	if e == nil || hops > model.MaxForwardHops {
		return 0
	}
	if n, found := known[forwarded{e.ID, hops}]; found {
		return n
	}
	n := 1 + w.mostCopies(w.Entity(e.ForwardTo), hops+1, known) + w.mostCopies(w.Entity(e.ForwardDeadLetteredMessagesTo), hops+1, known)
	if e.Kind == model.TopicEntity {
		for _, name := range w.subscriptionsOf(e.Name) {
			n += len(w.Rules(name)) * w.mostCopies(w.Entity(name), hops, known)
		}
	}
	known[forwarded{e.ID, hops}] = min(n, maxCopies+1)
	return min(n, maxCopies+1)
}

// sendAll sends messages, in one call or in one each. It stops at the first call that fails, as a program would, and
// reports whether there was none.
func (st *step) sendAll(c *client, to *model.EntityDefinition, drafts []draft, batch bool) bool {
	size, first := 1, len(st.messages)+1
	if batch {
		size = len(drafts)
	}
	var accepted []sim.Outgoing
	for chunk := range slices.Chunk(drafts, size) {
		out := make([]sim.Outgoing, len(chunk))
		for i, d := range chunk {
			out[i] = st.outgoing(d)
		}
		sent, err := c.SendBatch(to.Name, out...)
		var numbers []int
		for i, d := range chunk {
			m := &message{to: to, hasID: !d.Fields.System[filter.MessageID].IsNull()}
			if err == nil {
				m.sent = sent[i]
			}
			st.messages, numbers = append(st.messages, m), append(numbers, len(st.messages)+1)
		}
		if err != nil {
			st.saySent(c, to, first, accepted, batch)
			st.refused(err, call{op: sending(to), entity: to, client: c, numbers: numbers, sent: out})
			if left := len(drafts) - len(accepted) - len(chunk); left > 0 {
				st.say(agree(left, "The other %s {is|are} not sent."), text.Plural(left, "message"))
			}
			return false
		}
		accepted = append(accepted, out...)
	}
	st.saySent(c, to, first, accepted, batch)
	return true
}

func sending(to *model.EntityDefinition) model.Operation {
	if to.Service == model.Storage {
		return model.OpPutMessage
	}
	return model.OpSend
}

func (st *step) saySent(c *client, to *model.EntityDefinition, first int, sent []sim.Outgoing, batch bool) {
	if len(sent) == 0 {
		return
	}
	var numbers []int
	var labels []string
	for i, m := range sent {
		numbers, labels = append(numbers, first+i), append(labels, label(first+i, m.Body, m.Padding))
	}
	what, how := text.List(labels, "and"), ""
	if len(sent) > mostDetailed {
		what = list(numbers)
	}
	if batch {
		how = " in one call"
	}
	if due := sent[0].Fields.ScheduledEnqueueTime; !due.IsZero() {
		how += [...]string{", scheduled for ", ", invisible until "}[to.Service] + clock(due.Sub(model.SimulatedEpoch()))
	}
	if c.InTransaction() && to.Service == model.ServiceBus {
		c.pending = append(c.pending, operation{op: model.OpSend, entity: to, numbers: numbers, sent: sent})
		st.say(agree(len(sent), "%s will be sent to %s%s when the transaction commits."), what, to.Name, how)
		return
	}
	st.say(agree(len(sent), "%s {is|are} sent to %s%s."), what, to.Name, how)
}

func (st *step) cancel() error {
	numbers, err := st.readNumbers(st.args)
	if err != nil {
		return err
	}
	if len(numbers) > 1 {
		return mistake("cancel takes one message.")
	}
	m := st.messages[numbers[0]-1]
	if !st.exists(m.to) || m.sent == (sim.Sent{}) {
		return cannot("#%d cannot be cancelled: its send returned nothing to cancel it with, or its queue is deleted.", numbers[0])
	}
	c, op := st.actor(), model.OpCancelScheduled
	st.declareSender(c, m.to, false)
	if m.to.Service == model.Storage {
		op, err = model.OpDeleteMessage, c.Settle(m.sent.Receipt, model.OpDeleteMessage, "")
		st.show(sdk.DeleteSent())
	} else {
		err = c.CancelScheduled(m.to.Name, m.sent.SequenceNumber)
		st.show(sdk.Cancel(m.sent.SequenceNumber))
	}
	switch {
	case err != nil:
		st.refused(err, call{op: op, entity: m.to, client: c, numbers: numbers})
	case op == model.OpDeleteMessage:
		st.say("#%d is deleted from %s, with the pop receipt that its send returned.", numbers[0], m.to.Name)
	case c.InTransaction():
		c.pending = append(c.pending, operation{op: op, entity: m.to, numbers: numbers})
		st.say("#%d will be cancelled when the transaction commits.", numbers[0])
	default:
		st.say("#%d is cancelled, and removed from %s.", numbers[0], m.to.Name)
	}
	return nil
}

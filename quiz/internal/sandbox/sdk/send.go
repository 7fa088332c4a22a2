package sdk

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// Message is one to send.
type Message struct {
	Body   string
	Size   int64          // 0: that of Body
	Fields filter.Message // System, User and TimeToLive
	Delay  time.Duration
}

// Sender makes the sender for a Service Bus queue or topic.
func Sender(to model.Entity) Code {
	kind := "queue"
	if to.Kind == model.TopicEntity {
		kind = "topic"
	}
	return both(cs("ServiceBusSender sender = client.CreateSender", quote(to.Name)),
		py("sender = client.get_"+kind+"_sender", quote(to.Name)))
}

// numbered writes text in which {n} may stand for the variable n of a loop.
func numbered(s string, inLoop bool) literal {
	if !inLoop || !strings.Contains(s, model.NumberMark) {
		return literalOf(filter.String(s))
	}
	parts := strings.Split(quote(s), model.NumberMark)
	for i := range parts {
		parts[i] = strings.NewReplacer("{", "{{", "}", "}}").Replace(parts[i])
	}
	template := strings.Join(parts, model.NumberMark)
	return literal{cSharp: "$" + template, python: "f" + template}
}

func (m *Message) body(inLoop bool) literal {
	body := numbered(m.Body, inLoop)
	if m.Size == 0 {
		return body
	}
	// Size counts bytes, and padding counts characters.
	return literal{
		cSharp: fmt.Sprintf("%s.PadRight(%d)", body.cSharp, m.Size-int64(len(m.Body)-len(utf16.Encode([]rune(m.Body))))),
		python: fmt.Sprintf("%s.ljust(%d)", body.python, m.Size-int64(len(m.Body)-utf8.RuneCountInString(m.Body))),
	}
}

func (m *Message) due() literal {
	d := duration(m.Delay)
	return literal{cSharp: "DateTimeOffset.UtcNow + " + d.cSharp, python: "datetime.now(timezone.utc) + " + d.python}
}

// object writes a ServiceBusMessage. From gives the system properties that are taken from a message that was received.
func (m *Message) object(inLoop bool, from map[filter.Field]filter.Field) literal {
	body := m.body(inLoop)
	members, args := []string(nil), []string{body.python}
	add := func(name string, value literal) {
		members, args = append(members, name+" = "+value.cSharp), append(args, separate(name, "_")+"="+value.python)
	}
	for field := range filter.FieldCount {
		if source, copied := from[field]; copied {
			add(FieldName(field), literal{cSharp: "message." + FieldName(source), python: "message." + separate(FieldName(source), "_")})
		} else if value := m.Fields.System[field]; !value.IsNull() {
			add(FieldName(field), numbered(value.Text(), inLoop))
		}
	}
	if ttl := m.Fields.TimeToLive; ttl != 0 && ttl != model.Never {
		add("TimeToLive", duration(ttl))
	}
	if len(m.Fields.User) > 0 {
		member, dict := properties(m.Fields.User, inLoop)
		members, args = append(members, member), append(args, "application_properties="+dict)
	}
	return literal{
		cSharp: initialise("new ServiceBusMessage("+body.cSharp+")", members...), python: call(pythonWidth-5, "ServiceBusMessage", args...),
	}
}

// send writes the call that sends or schedules one message, or a list of them.
func (m *Message) send(what literal, many bool) Code {
	method, result := "MessageAsync", literal{cSharp: "long sequenceNumber = ", python: "[sequence_number] = "}
	if many {
		method, result = "MessagesAsync", literal{}
	}
	if m.Delay == 0 {
		return both(cs("await sender.Send"+method, what.cSharp), py("sender.send_messages", what.python))
	}
	return both(cs(result.cSharp+"await sender.Schedule"+method, what.cSharp, m.due().cSharp),
		py(result.python+"sender.schedule_messages", what.python, m.due().python))
}

// Numbers is the values that {n} takes, when one message is sent several times.
type Numbers struct{ First, Count int }

// loop repeats one statement.
func (n Numbers) loop(body Code) Code {
	if n.Count == 1 {
		return body
	}
	return both(fmt.Sprintf("for (int n = %d; n <= %d; n++)\n%s", n.First, n.First+n.Count-1,
		indent(strings.TrimPrefix(body.CSharp[0], "long sequenceNumber = "))),
		fmt.Sprintf("for n in range(%d, %d):\n%s", n.First, n.First+n.Count, indent(body.Python[0])))
}

// Send sends a message to Service Bus, in a call for each of the numbers.
func Send(m Message, n Numbers) Code { return n.loop(m.send(m.object(n.Count > 1, nil), false)) }

// SendRepeated sends a message for each of the numbers, in one call.
func SendRepeated(m Message, n Numbers) Code {
	object := m.object(true, nil)
	list := both(cs(fmt.Sprintf("var batch = Enumerable.Range(%d, %d).Select", n.First, n.Count), "n => "+object.cSharp),
		fmt.Sprintf("batch = [\n%s\n    for n in range(%d, %d)]", indent(object.python), n.First, n.First+n.Count))
	return list.Then(m.send(literal{cSharp: "batch", python: "batch"}, true))
}

// SendBatch sends some messages in one call. They share one delay.
func SendBatch(messages []Message) Code {
	var cSharp, python []string
	for _, m := range messages {
		object := m.object(false, nil)
		cSharp, python = append(cSharp, object.cSharp), append(python, object.python)
	}
	list := both("ServiceBusMessage[] batch = [\n"+indent(fill(cSharp, cSharpWidth-6))+"];",
		"batch = [\n"+indent(fill(python, pythonWidth-5))+"]")
	return list.Then(messages[0].send(literal{cSharp: "batch", python: "batch"}, true))
}

// Reply answers the message that was received. From says which of its system properties go into which of the reply's.
func Reply(to model.Entity, m Message, from map[filter.Field]filter.Field) Code {
	sender := both("ServiceBusSender sender = client.CreateSender(message.ReplyTo);",
		strings.Replace(Sender(model.Entity{Kind: to.Kind}).Python[0], `""`, "str(message.reply_to)", 1))
	return sender.Then(m.send(m.object(false, from), false))
}

// SendCopy sends a copy of the Service Bus message that was received, with these of its system properties.
func SendCopy(fields []filter.Field) Code {
	args := []string{"str(message)", "application_properties=message.application_properties"}
	for _, field := range fields {
		name := separate(FieldName(field), "_")
		args = append(args, name+"=message."+name)
	}
	return both(cs("await sender.SendMessageAsync", "new ServiceBusMessage(message)"),
		py("sender.send_messages", call(pythonWidth-5, "ServiceBusMessage", args...)))
}

// Cancel cancels a scheduled message.
func Cancel(sequenceNumber int64) Code {
	n := strconv.FormatInt(sequenceNumber, 10)
	return both(cs("await sender.CancelScheduledMessageAsync", n), py("sender.cancel_scheduled_messages", n))
}

const noTransactions = "# The Python SDK has no transactions. The .NET SDK has."

// Begin starts a transaction.
func Begin(crossEntity bool) Code {
	code := both(cs("var scope = new TransactionScope", "TransactionScopeAsyncFlowOption.Enabled"), noTransactions)
	if crossEntity {
		options := initialise("new ServiceBusClientOptions", "EnableCrossEntityTransactions = true")
		const note = "// Make the receiver and the senders from this client. Receive first." // SB-TX-6
		return Code{CSharp: []string{cs("var client = new ServiceBusClient", "connectionString", options), note}}.Then(code)
	}
	return code
}

// Commit ends a transaction.
func Commit() Code { return both("scope.Complete();\nscope.Dispose();", noTransactions) }

// Rollback ends a transaction with no effect.
func Rollback() Code { return both("scope.Dispose(); // without scope.Complete()", noTransactions) }

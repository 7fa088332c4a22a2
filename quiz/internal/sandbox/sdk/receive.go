package sdk

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/sim/model"
)

// Receiver is how a Service Bus receiver is made.
type Receiver struct {
	From     model.Entity // a queue or a subscription
	SubQueue model.EntityKind
	Mode     model.Mode
	Prefetch int32
	// With Sessions, it accepts Session, or else the next one.
	Sessions bool
	Session  *string
}

// Code makes the receiver.
func (r Receiver) Code() Code {
	p := pathOf(r.From)
	cSharpArgs, pythonArgs, members := slices.Clone(p.args), slices.Clone(p.args), []string(nil)
	option := func(cSharp, python string) { members, pythonArgs = append(members, cSharp), append(pythonArgs, python) }
	function, options := "ServiceBusReceiver receiver = client.CreateReceiver", "new ServiceBusReceiverOptions"
	switch {
	case r.Sessions && r.Session != nil:
		function, options = "var receiver = await client.AcceptSessionAsync", "new ServiceBusSessionReceiverOptions"
		cSharpArgs, pythonArgs = append(cSharpArgs, quote(*r.Session)), append(pythonArgs, "session_id="+quote(*r.Session))
	case r.Sessions:
		function, options = "var receiver = await client.AcceptNextSessionAsync", "new ServiceBusSessionReceiverOptions"
		pythonArgs = append(pythonArgs, "session_id=NEXT_AVAILABLE_SESSION")
	case r.SubQueue == model.DeadLetterEntity:
		option("SubQueue = SubQueue.DeadLetter", "sub_queue=ServiceBusSubQueue.DEAD_LETTER")
	case r.SubQueue == model.TransferDeadLetterEntity:
		option("SubQueue = SubQueue.TransferDeadLetter", "sub_queue=ServiceBusSubQueue.TRANSFER_DEAD_LETTER")
	}
	if r.Mode == model.ReceiveAndDelete {
		option("ReceiveMode = ServiceBusReceiveMode.ReceiveAndDelete", "receive_mode=ServiceBusReceiveMode.RECEIVE_AND_DELETE")
	}
	if n := strconv.Itoa(int(r.Prefetch)); r.Prefetch > 0 {
		option("PrefetchCount = "+n, "prefetch_count="+n)
	}
	if len(members) > 0 {
		cSharpArgs = append(cSharpArgs, initialise(options, members...))
	}
	kind := "queue"
	if r.From.Kind == model.SubscriptionEntity {
		kind = "subscription"
	}
	return both(cs(function, cSharpArgs...), py("receiver = client.get_"+kind+"_receiver", pythonArgs...))
}

// Receive receives from Service Bus. With a wait of 0, .NET's own applies.
func Receive(count int, wait time.Duration) Code {
	function, cSharpArgs, pythonArgs := "ServiceBusReceivedMessage message = await receiver.ReceiveMessageAsync", []string(nil),
		[]string(nil)
	if n := strconv.Itoa(count); count > 1 {
		function, cSharpArgs, pythonArgs = "var messages = await receiver.ReceiveMessagesAsync", []string{n},
			[]string{"max_message_count=" + n}
	}
	if wait > 0 {
		cSharpArgs, pythonArgs = append(cSharpArgs, duration(wait).cSharp), append(pythonArgs, "max_wait_time="+seconds(wait))
	} else { // Python has no default, and would wait for ever on an empty entity.
		pythonArgs = append(pythonArgs, "max_wait_time=5")
	}
	python := py("messages = receiver.receive_messages", pythonArgs...)
	if count <= 1 { // The list is empty when the wait ends with no message (SB-RECV-5, SB-RECV-6).
		python += "\nmessage = messages[0] if messages else None"
	}
	return both(cs(function, cSharpArgs...), python)
}

// ReceiveDeferred receives a deferred message.
func ReceiveDeferred(sequenceNumber int64) Code {
	n := strconv.FormatInt(sequenceNumber, 10)
	return both(cs("var message = await receiver.ReceiveDeferredMessageAsync", n),
		py("[message] = receiver.receive_deferred_messages", n))
}

// Peek peeks at messages from a sequence number. A receiver goes on from its last peek unless it is told where to start (SB-PEEK-3).
func Peek(count int, sequenceNumber int64) Code {
	n, from := strconv.Itoa(count), strconv.FormatInt(sequenceNumber, 10)
	return both(cs("var peeked = await receiver.PeekMessagesAsync", n, "fromSequenceNumber: "+from),
		py("peeked = receiver.peek_messages", n, "sequence_number="+from))
}

var settlements = map[model.Operation][2]string{
	model.OpComplete:   {"CompleteMessageAsync", "complete_message"},
	model.OpAbandon:    {"AbandonMessageAsync", "abandon_message"},
	model.OpDefer:      {"DeferMessageAsync", "defer_message"},
	model.OpDeadLetter: {"DeadLetterMessageAsync", "dead_letter_message"},
	model.OpRenewLock:  {"RenewMessageLockAsync", "renew_message_lock"},
}

// Settle settles a Service Bus message, or renews its lock. Reason and description are for a dead letter.
func Settle(how model.Operation, reason, description string) Code {
	cSharpArgs, pythonArgs := []string{"message"}, []string{"message"}
	if reason != "" || description != "" {
		cSharpArgs, pythonArgs = append(cSharpArgs, quote(reason)), append(pythonArgs, "reason="+quote(reason))
	}
	if description != "" {
		cSharpArgs, pythonArgs = append(cSharpArgs, quote(description)), append(pythonArgs, "error_description="+quote(description))
	}
	return both(cs("await receiver."+settlements[how][0], cSharpArgs...), py("receiver."+settlements[how][1], pythonArgs...))
}

// ForEach repeats a call of one statement, for each of several messages that were received.
func ForEach(c Code) Code {
	return both("foreach (var message in messages)\n"+indent(strings.Join(c.CSharp, "\n")),
		"for message in messages:\n"+indent(strings.Join(c.Python, "\n")))
}

// Close closes a receiver, which releases its session.
func Close() Code { return both("await receiver.CloseAsync();", "receiver.close()") }

// RenewSessionLock renews the lock of the receiver's session.
func RenewSessionLock() Code {
	return both("await receiver.RenewSessionLockAsync();", "receiver.session.renew_lock()")
}

// GetSessionState reads the state of the receiver's session.
func GetSessionState() Code {
	return both("BinaryData state = await receiver.GetSessionStateAsync();", "state = receiver.session.get_state()")
}

// SetSessionState replaces it. An empty state clears it.
func SetSessionState(state string) Code {
	if state == "" {
		return both("await receiver.SetSessionStateAsync(null);", "receiver.session.set_state(None)")
	}
	return both(cs("await receiver.SetSessionStateAsync", "new BinaryData("+quote(state)+")"),
		py("receiver.session.set_state", quote(state)))
}

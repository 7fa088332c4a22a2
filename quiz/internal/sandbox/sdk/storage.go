package sdk

import (
	"strconv"
	"time"

	"example.com/queuelab/sim/model"
)

// Queue makes the client of a Storage queue.
func Queue(name string, base64 bool) Code {
	cSharpArgs, pythonArgs := []string{"connectionString", quote(name)}, []string{"connection_string", quote(name)}
	if base64 {
		cSharpArgs = append(cSharpArgs, initialise("new QueueClientOptions", "MessageEncoding = QueueMessageEncoding.Base64"))
		pythonArgs = append(pythonArgs, "message_encode_policy=TextBase64EncodePolicy()")
	}
	return both(cs("var queue = new QueueClient", cSharpArgs...), py("queue = QueueClient.from_connection_string", pythonArgs...))
}

// storageArgs is the arguments of a call to Storage.
type storageArgs struct{ cSharp, python []string }

func (a *storageArgs) add(cSharp, python string) {
	a.cSharp, a.python = append(a.cSharp, cSharp), append(a.python, python)
}

// addTime adds a named argument. Python takes whole seconds, and both take -1 for never.
func (a *storageArgs) addTime(name string, d time.Duration) {
	if d == model.Never {
		a.add(name+": TimeSpan.FromSeconds(-1)", separate(name, "_")+"=-1")
		return
	}
	d = (d + time.Second - 1).Truncate(time.Second)
	a.add(name+": "+duration(d).cSharp, separate(name, "_")+"="+seconds(d))
}

// Put sends a message to a Storage queue, in a call for each of the numbers.
func Put(m Message, n Numbers) Code {
	var a storageArgs
	body := m.body(n.Count > 1)
	a.add(body.cSharp, body.python)
	if m.Delay > 0 {
		a.addTime("visibilityTimeout", m.Delay)
	}
	if m.Fields.TimeToLive > 0 {
		a.addTime("timeToLive", m.Fields.TimeToLive)
	}
	return n.loop(both(cs("await queue.SendMessageAsync", a.cSharp...), py("queue.send_message", a.python...)))
}

// Get receives from a Storage queue. With nil, the service's own visibility timeout applies.
func Get(count int, visibilityTimeout *time.Duration) Code {
	var a storageArgs
	cSharp, python := "QueueMessage message = await queue.ReceiveMessageAsync", "message = queue.receive_message"
	if n := strconv.Itoa(count); count != 1 {
		cSharp, python = "QueueMessage[] messages = await queue.ReceiveMessagesAsync", "messages = list(queue.receive_messages"
		a.add(n, "messages_per_page="+n+", max_messages="+n)
	}
	if visibilityTimeout != nil {
		a.addTime("visibilityTimeout", *visibilityTimeout)
	}
	python = py(python, a.python...)
	if count != 1 { // receive_messages asks for nothing until its result is read.
		python += ")"
	}
	return both(cs(cSharp, a.cSharp...), python)
}

// PeekStorage peeks at a Storage queue.
func PeekStorage(count int) Code {
	n := strconv.Itoa(count)
	return both(cs("PeekedMessage[] peeked = await queue.PeekMessagesAsync", n), py("peeked = queue.peek_messages", n))
}

// UpdateMessage changes a Storage message. With nil it keeps its body. It keeps the new pop receipt, for the next call.
func UpdateMessage(body *string, visibilityTimeout time.Duration) Code {
	var a storageArgs
	a.add("message.MessageId, message.PopReceipt", "message")
	if body != nil {
		a.add(quote(*body), "content="+quote(*body))
	}
	a.addTime("visibilityTimeout", visibilityTimeout)
	return both(cs("UpdateReceipt receipt = await queue.UpdateMessageAsync", a.cSharp...)+"\nmessage = message.Update(receipt);",
		py("message = queue.update_message", a.python...))
}

// DeleteMessage deletes a Storage message.
func DeleteMessage() Code {
	return both(cs("await queue.DeleteMessageAsync", "message.MessageId", "message.PopReceipt"),
		py("queue.delete_message", "message.id", "message.pop_receipt"))
}

// DeleteSent deletes a Storage message with what its send returned.
func DeleteSent() Code {
	return both("// sent is the SendReceipt that SendMessageAsync returned.\n"+cs("await queue.DeleteMessageAsync",
		"sent.MessageId", "sent.PopReceipt"),
		"# sent is what send_message returned.\n"+py("queue.delete_message", "sent.id", "sent.pop_receipt"))
}

// PutCopy sends the body of the Storage message that was received to another queue.
func PutCopy(to string) Code {
	return both(cs("var other = new QueueClient", "connectionString", quote(to))+"\nawait other.SendMessageAsync(message.Body);",
		py("other = QueueClient.from_connection_string", "connection_string", quote(to))+"\nother.send_message(message.content)")
}

// Clear deletes every message of a Storage queue.
func Clear() Code { return both("await queue.ClearMessagesAsync();", "queue.clear_messages()") }

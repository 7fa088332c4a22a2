package mistake

import (
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
)

// Code is a cure in one SDK, in whole statements. Its lines are not to be wrapped.
type Code struct {
	Language string
	Needs    string // such as imports that the program may lack
	Lines    []string
}

func python(lines ...string) Code { return Code{Language: "Python", Lines: lines} }
func csharp(lines ...string) Code { return Code{Language: "C#", Lines: lines} }

var (
	completeCode = []Code{python("receiver.complete_message(message)"), csharp("await receiver.CompleteMessageAsync(message);")}
	peekLockCode = []Code{
		python(`receiver = client.get_queue_receiver(`, `    "orders", receive_mode=ServiceBusReceiveMode.PEEK_LOCK)`),
		csharp(`var options = new ServiceBusReceiverOptions`, `    { ReceiveMode = ServiceBusReceiveMode.PeekLock };`),
	}
	noPrefetchCode = []Code{
		python(`receiver = client.get_queue_receiver("orders", prefetch_count=0)`, "messages = receiver.receive_messages(max_message_count=1)"),
		csharp("var options = new ServiceBusProcessorOptions { PrefetchCount = 0 };",
			"// With a receiver, also keep the batch small:", "var messages = await receiver.ReceiveMessagesAsync(maxMessages: 1);"),
	}
	renewCode = []Code{
		python("renewer = AutoLockRenewer(max_lock_renewal_duration=600)", "renewer.register(receiver, message)"),
		csharp("await receiver.RenewMessageLockAsync(message);", processorRenews),
	}
	renewSessionCode = []Code{
		python("renewer = AutoLockRenewer(max_lock_renewal_duration=600)", "renewer.register(receiver, receiver.session)"),
		csharp("await receiver.RenewSessionLockAsync();", processorRenews),
	}

	deleteCode = []Code{
		python("queue.delete_message(message)"), csharp("await queue.DeleteMessageAsync(", "    message.MessageId, message.PopReceipt);"),
	}
	getOneCode = []Code{
		python("messages = queue.receive_messages(messages_per_page=1)"),
		csharp("var messages = await queue.ReceiveMessagesAsync(maxMessages: 1);"),
	}
	longerTimeoutCode = []Code{
		python("messages = queue.receive_messages(visibility_timeout=300)"),
		csharp("var messages = await queue.ReceiveMessagesAsync(", "    maxMessages: 1, visibilityTimeout: TimeSpan.FromMinutes(5));"),
	}
	keepReceiptCode = []Code{
		python("message = queue.update_message(message, visibility_timeout=60)"),
		csharp("var updated = await queue.UpdateMessageAsync(message.MessageId,",
			"    message.PopReceipt, visibilityTimeout: TimeSpan.FromMinutes(1));", "message = message.Update(updated.Value);"),
	}

	reportCode, storageReportCode = reportLines("message_id"), reportLines("id")
)

const processorRenews = "// A processor renews for MaxAutoLockRenewalDuration (SB-PROC-5)."

// reportLines are each one line, however long, so that they can be copied. Python's two SDKs have different names for the id.
func reportLines(pythonID string) []Code {
	return []Code{
		{"Python", "import os, requests", []string{`requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.` + pythonID + `})`}},
		{"C#", "using System.Net.Http.Json;", []string{
			`await new HttpClient().PostAsJsonAsync(Environment.GetEnvironmentVariable("QUEUELAB_URL") + "/done", ` +
				`new { id = message.MessageId });`,
		}},
		{"JavaScript", "Node.js 18 or later", []string{
			`await fetch(process.env.QUEUELAB_URL + "/done", {method: "POST", headers: {"Content-Type": "application/json"}, ` +
				`body: JSON.stringify({id: String(message.messageId)})});`,
		}},
	}
}

// AllCode returns all that a finding can show, by what its variables receiver, queue and message belong to.
func AllCode() (serviceBus, session, storage []Code) {
	return slices.Concat(completeCode, peekLockCode, noPrefetchCode, renewCode, reportCode),
		slices.Clone(renewSessionCode),
		slices.Concat(deleteCode, getOneCode, longerTimeoutCode, keepReceiptCode, storageReportCode)
}

func (c Code) write(out *strings.Builder) {
	lead := "    " + text.PadRight(c.Language, len("Python  "))
	if c.Needs != "" {
		out.WriteString("    " + c.Language + " (" + c.Needs + ")\n")
		lead = "      "
	}
	for _, line := range c.Lines {
		out.WriteString(lead + line + "\n")
		lead = text.Repeat(" ", len(lead))
	}
}

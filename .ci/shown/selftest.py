"""Samples that are wrong on purpose. The check must find each mistake, on its line."""

from shown import Fault, Sample, Session

# Each has its code, the line that is wrong, and a part of the error.
MISTAKES = {
    "csharp": [
        ("var got = await receiver.ReceiveMessageAsync();\nawait receiver.CompleteAsync(got);", 2, "CS1061"),
        ("await receiver.ReceiveMessagesAsync(maxMessageCount: 10);", 1, "CS1739"),
        ("sender.SendMessageAsync(invoice);", 1, "CS4014"),
        ("await queue.DeleteMessageAsync(message.MessageId, message.LockToken);", 1, "CS1061"),
        ("using Azure.Identity;\n\nawait sender.SendMessageAsync(message);", 3, "CS1503"),
        ('public void Run(\n    [QueueOutput("orders")] string order) { }', 2, "CS0592"),
    ],
    "python": [
        ('ServiceBusMessage("x",\n    ttl=5)', 1, "no keyword argument ttl"),
        ('client.get_queue_receiver("orders", prefetch=5)', 1, "no keyword argument prefetch"),
        ('q = admin.get_queue("orders")\nq.lock_time = 5', 2, "AttributeError"),
        ("for m in receiver:\n    handle(m)\n    receiver.complete(m)", 3, "AttributeError"),
        ("if message is None:\n    receiver.complete(message)", 2, "never ran"),
        ('queue.delete_message(job.id, "stale")', 1, "HttpResponseError"),
        ('ServiceBusClient("shop.queue.core.windows.net", credential)', 1, "not the host"),
        ("def run(m: func.ServiceBusMessage) -> None:\n    save(m.body)", 2, "AttributeError"),
        ('@app.queue_trigger(arg_name="a", queue_name="q", connection="C")\ndef run(b: func.QueueMessage) -> None: ...', 1, "bindings"),
    ],
}


def samples(language: str) -> list[Sample]:
    return [Sample("selftest", "made-up sample", language, code) for code, _, _ in MISTAKES[language]]


# The sandbox must declare what it uses.
SESSION = Session("standard", [Sample("selftest", "made-up step", "python", "receiver.close()")])


def missed(faults: list[Fault]) -> list[str]:
    expected = [*MISTAKES["csharp"], *MISTAKES["python"], (SESSION.steps[0].code, 1, "NameError")]
    return [
        f"The check did not find {error} on line {line} of:\n{code}\nIt found: {found}"
        for code, line, error in expected
        for found in [[fault.text for fault in faults if fault.sample.code == code]]
        if not any(f"line {line} " in text and error in text for text in found)
    ]

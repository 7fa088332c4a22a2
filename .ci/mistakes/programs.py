"""Small consumers, right and wrong. The argument names one. Each causes its fault itself, so that timing decides nothing."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import requests

if TYPE_CHECKING:  # Each SDK takes long to import, so a program imports only its own.
    from azure.servicebus import ServiceBusClient, ServiceBusReceivedMessage, ServiceBusReceiver
    from azure.storage.queue import QueueClient, QueueMessage

LOCK = 5  # seconds, where a program waits for it to end
REPLY_WAIT = 3 if "loseReplies" in sys.argv else 60  # on Storage


def post(path: str, **body: object) -> None:
    requests.post(os.environ["QUEUELAB_URL"] + path, json=body).raise_for_status()


def report(message: "ServiceBusReceivedMessage") -> None:
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.message_id})


def report_job(message: "QueueMessage") -> None:
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.id})


def first_time(step: str) -> bool:
    """A file remembers the step through a crash."""
    if Path(step).exists():
        return False
    Path(step).touch()
    return True


def cause_fault() -> None:
    """Causes the fault that the second argument names, once."""
    fault = sys.argv[2] if len(sys.argv) > 2 and first_time("fault") else ""
    if fault == "crash":
        post("/faults", crash="command", down="10ms")
        time.sleep(60)
    elif fault == "skip":
        post("/skip", by="1m")
    elif fault == "outage":
        post("/faults", **{"outage": "servicebus", "for": "300ms"})
    elif fault == "disconnect":
        post("/faults", disconnect="command")
    elif fault == "dropLocks":
        post("/faults", dropLocks="orders")
    elif fault == "loseReplies":
        post("/faults", loseReplies="command", chance="100%", calls=["settle"], during=["0s", "2s"])


def connect() -> "ServiceBusClient":
    from azure.servicebus import ServiceBusClient

    return ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"])


@contextmanager
def orders(count: int, queue: str = "orders", **options: Any) -> Iterator["ServiceBusReceiver"]:
    from azure.servicebus import ServiceBusMessage

    with connect() as client:
        if first_time("send"):
            with client.get_queue_sender(queue) as sender:
                session = options.get("session_id")
                sender.send_messages([ServiceBusMessage("", message_id=f"order-{n + 1}", session_id=session) for n in range(count)])
        elif Path("fault").exists():
            post("/skip", by="1m")  # The locks of the process that crashed.
        with client.get_queue_receiver(queue, **options) as receiver:
            yield receiver


def each(receiver: "ServiceBusReceiver", most: int = 100) -> Iterator["ServiceBusReceivedMessage"]:
    """Ends when the queue is empty, and not after a wait."""
    for _ in range(most):
        if not receiver.peek_messages(sequence_number=1):
            return
        yield from receiver.receive_messages(max_wait_time=2 * LOCK)


def work(seconds: float = 0.3) -> None:
    time.sleep(seconds)


def right() -> None:
    from azure.servicebus.exceptions import ServiceBusError

    with orders(3) as receiver:
        for message in each(receiver):
            work(0.1)
            if message.message_id == "order-2":
                cause_fault()
            report(message)
            with suppress(ServiceBusError):
                receiver.complete_message(message)


def reports_last() -> None:
    with orders(3) as receiver:
        for message in each(receiver):
            work(1)
            receiver.complete_message(message)
            report(message)


def completes_first(done: Callable[["ServiceBusReceivedMessage"], object] = report) -> None:
    with orders(3) as receiver:
        for message in each(receiver):
            receiver.complete_message(message)
            work(1)
            if message.message_id == "order-2":
                cause_fault()
            done(message)


def completes_first_unreported() -> None:
    completes_first(lambda _: None)


def completes_first_in_node() -> None:
    completes_first(lambda message: subprocess.check_call(["node", Path(__file__).with_name("report.mjs"), str(message.message_id)]))


def receives_and_deletes() -> None:
    with orders(3, receive_mode="receiveanddelete") as receiver:
        for message in each(receiver):
            if message.message_id == "order-2":
                cause_fault()
            report(message)


def never_settles() -> None:
    with orders(3) as receiver:
        print(len(list(each(receiver, 3))))


def lets_locks_expire() -> None:
    with orders(3) as receiver:
        list(each(receiver, 4))


def slow(renews: bool = False, **options: Any) -> None:
    from azure.servicebus import AutoLockRenewer
    from azure.servicebus.exceptions import ServiceBusError

    with AutoLockRenewer(max_lock_renewal_duration=600) as renewer, orders(1, **options) as receiver:
        for message in each(receiver, 1):
            if renews:
                renewer.register(receiver, message)
            work(LOCK + 1)
            report(message)
            with suppress(ServiceBusError):
                receiver.complete_message(message)


def slow_with_renewal() -> None:
    slow(renews=True)


def slow_in_session() -> None:
    slow(queue="carts", session_id="ann")


def takes_too_many(count: int = 8) -> None:
    from azure.servicebus.exceptions import MessageLockLostError

    with orders(count, prefetch_count=count) as receiver:
        for message in receiver.receive_messages(max_message_count=count, max_wait_time=LOCK):
            work(0.9)
            with suppress(MessageLockLostError):
                receiver.complete_message(message)


def takes_a_few() -> None:
    takes_too_many(2)


def abandons_poison() -> None:
    with orders(1) as receiver:
        for message in each(receiver):
            receiver.abandon_message(message)


def connects_for_each() -> None:
    from azure.servicebus import ServiceBusMessage

    with connect() as client:
        for _ in range(12):
            with client.get_queue_sender("orders") as sender:
                sender.send_messages(ServiceBusMessage(""))


def jobs() -> "QueueClient":
    from azure.storage.queue import QueueClient

    text = os.environ["AZURE_STORAGE_CONNECTION_STRING"]
    queue = QueueClient.from_connection_string(text, "jobs", read_timeout=REPLY_WAIT, initial_backoff=1, increment_base=0)
    if first_time("send"):
        queue.send_message("job")
    return queue


def updates(keeps_receipt: bool = True) -> None:
    from azure.core.exceptions import ResourceNotFoundError

    queue = jobs()
    while message := queue.receive_message(visibility_timeout=LOCK):
        received = message
        message = queue.update_message(message, visibility_timeout=60)
        report_job(message)
        cause_fault()
        with suppress(ResourceNotFoundError):
            queue.delete_message(message if keeps_receipt else received)


def keeps_old_receipt() -> None:
    updates(keeps_receipt=False)


def outlasts_timeout() -> None:
    from azure.core.exceptions import ResourceNotFoundError

    queue = jobs()
    first = queue.receive_message(visibility_timeout=1)
    work(1.2)
    second = queue.receive_message(visibility_timeout=LOCK)  # another worker
    for message in first, second:
        assert message
        report_job(message)
        with suppress(ResourceNotFoundError):
            queue.delete_message(message)


def deletes_first_unreported() -> None:
    queue = jobs()
    for message in queue.receive_messages(messages_per_page=1):
        queue.delete_message(message)
        work(1)
        cause_fault()


def fails_once() -> None:
    queue = jobs()
    queue.receive_message(visibility_timeout=1)
    work(1.2)
    updates()


globals()[sys.argv[1]]()

"""Tests that cause faults and skip time, on the entities of faults.yaml. They need a server to themselves, one at a time."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import timedelta

import pytest
import requests
from azure.core.exceptions import HttpResponseError, ResourceNotFoundError, ServiceResponseError
from azure.servicebus import ServiceBusClient, ServiceBusMessage, exceptions
from azure.storage.queue import QueueClient

from support import CONNECTION, now, receive, send, texts

LAB = os.environ["QUEUELAB_URL"]
LOCK_DURATION = timedelta(minutes=5)


def post(path: str, body: object) -> None:
    requests.post(LAB + path, json=body).raise_for_status()


def skip(by: str) -> None:
    post("/skip", {"by": by})


def lose_replies_for_a_minute(kind: str) -> None:
    post("/faults", {"loseReplies": "command", "chance": "100%", "calls": [kind], "during": ["0s", "1m"]})


def metric(name: str) -> int:
    return int(requests.get(LAB + "/metrics").json()["variants"][0]["metrics"][name])


def until_its_reply_is_a_timeout(call: Callable[[], object], has_taken_effect: Callable[[], bool]) -> None:
    """Makes a call whose reply is lost, and skips the 65 s after which that becomes a timeout (SB-NET-5)."""
    with ThreadPoolExecutor() as pool:
        result = pool.submit(call)
        while not has_taken_effect() and not result.done():
            time.sleep(0.02)
        skip("66s")
        result.result()


@pytest.fixture(autouse=True)
def new_run() -> None:
    post("/reset", {})


@pytest.fixture
def retrying() -> Iterator[ServiceBusClient]:
    with ServiceBusClient.from_connection_string(CONNECTION, retry_mode="fixed", retry_backoff_factor=0.05) as client:
        yield client


def test_a_five_minute_lock_expires_at_once(client: ServiceBusClient) -> None:
    send(client, "orders", "a")
    with client.get_queue_receiver("orders") as receiver:
        [first] = receive(receiver, 1)
        before = now() - timedelta(milliseconds=50)
        skip("3d")  # far longer than the token lasts
        with pytest.raises(exceptions.MessageLockLostError):
            receiver.complete_message(first)
        [again] = receive(receiver, 1)
        assert again.delivery_count == 1
        assert again.locked_until_utc and before <= again.locked_until_utc - LOCK_DURATION <= now()

        post("/faults", {"dropLocks": "orders"})
        with pytest.raises(exceptions.MessageLockLostError):
            receiver.complete_message(again)
        assert receive(receiver, 1)[0].delivery_count == 1  # SB-LOCK-12


def test_a_skip_renews_the_credits(client: ServiceBusClient) -> None:  # SB-THR-1, SB-THR-5
    skip("1500ms")
    with client.get_queue_sender("orders") as sender:
        batch = sender.create_message_batch()
        for _ in range(600):
            batch.add_message(ServiceBusMessage(""))
        with pytest.raises(exceptions.ServiceBusServerBusyError):
            for _ in range(100):
                sender.send_messages(batch)
        skip("1s")
        sender.send_messages(batch)


def test_a_cut_keeps_a_message_lock_and_frees_a_session(retrying: ServiceBusClient) -> None:  # SB-LOCK-14, SB-SESS-9
    send(retrying, "orders", "a")
    send(retrying, "sessions", "b", session_id="s")
    receiver, session = retrying.get_queue_receiver("orders"), retrying.get_queue_receiver("sessions", session_id="s")
    [message], [in_session] = receive(receiver, 1), receive(session, 1)
    post("/faults", {"disconnect": "command"})
    receiver.complete_message(message)
    assert metric("completed") == 1
    with pytest.raises((exceptions.ServiceBusConnectionError, exceptions.SessionLockLostError)):
        session.complete_message(in_session)
    assert receive(retrying.get_queue_receiver("sessions", session_id="s"), 1)[0].delivery_count == 0


def test_a_send_is_retried_through_an_outage(client: ServiceBusClient) -> None:  # SB-NET-4
    post("/faults", {"outage": "servicebus", "for": "1h"})
    with pytest.raises(exceptions.ServiceBusError, match="amqp:internal-error"):
        send(client, "orders", "refused")
    with ServiceBusClient.from_connection_string(CONNECTION, retry_total=100, retry_mode="fixed", retry_backoff_factor=0.05) as patient:
        with ThreadPoolExecutor() as pool:
            sent = pool.submit(patient.get_queue_sender("orders").send_messages, ServiceBusMessage("a"))
            assert not wait([sent], timeout=1).done
            skip("1h")
            sent.result()
    assert metric("enqueued") == 1


def test_a_retry_after_a_lost_reply_does_the_call_again(retrying: ServiceBusClient) -> None:
    lose_replies_for_a_minute("send")
    until_its_reply_is_a_timeout(lambda: send(retrying, "orders", "a"), lambda: metric("enqueued") == 1)
    with retrying.get_queue_receiver("orders") as receiver:
        messages = receive(receiver, 2)
        assert texts(messages) == ["a", "a"]
        lose_replies_for_a_minute("settle")
        with pytest.raises(exceptions.MessageLockLostError):
            until_its_reply_is_a_timeout(lambda: receiver.complete_message(messages[0]), lambda: metric("completed") == 1)


def test_a_receive_whose_delivery_is_lost_is_empty(client: ServiceBusClient) -> None:
    send(client, "orders", "a", "b")
    with client.get_queue_receiver("orders") as receiver:
        lose_replies_for_a_minute("receive")
        assert receiver.receive_messages(1, max_wait_time=0.5) == []
        assert metric("deliveries") == 1
        skip("5m")
        assert [(str(m), m.delivery_count) for m in receive(receiver, 2)] == [("a", 1), ("b", 0)]


def test_storage() -> None:
    jobs = QueueClient.from_connection_string(os.environ["AZURE_STORAGE_CONNECTION_STRING"], "jobs", retry_total=0)
    jobs.send_message("a")
    first = jobs.receive_message(visibility_timeout=3600)
    skip("1h")
    again = jobs.receive_message(visibility_timeout=7200)
    assert first and again and again.dequeue_count == 2
    assert again.next_visible_on and abs(again.next_visible_on - now() - timedelta(hours=2)) < timedelta(seconds=20)
    with pytest.raises(ResourceNotFoundError):
        jobs.delete_message(first)

    post("/faults", {"outage": "storage", "for": "1h"})
    with pytest.raises(HttpResponseError) as refusal:
        jobs.send_message("refused")
    assert refusal.value.status_code == 503
    skip("1h")
    post("/faults", {"disconnect": "command"})
    jobs.delete_message(again)

    lose_replies_for_a_minute("send")
    with pytest.raises(ServiceResponseError):
        jobs.send_message("b", read_timeout=1)
    assert [m.content for m in jobs.peek_messages()] == ["b"]

"""Partitioned queues."""

from azure.servicebus import ServiceBusClient, ServiceBusMessage
from azure.servicebus.management import ServiceBusAdministrationClient as Admin

from support import new_queue, receive

KEYS = ("east", "west", "north")


def fill(admin: Admin, client: ServiceBusClient) -> str:
    """Makes a partitioned queue with 30 messages, numbered in the order sent."""
    queue = new_queue(admin, enable_partitioning=True)
    with client.get_queue_sender(queue) as sender:
        for n in range(30):
            sender.send_messages(ServiceBusMessage(str(n), partition_key=KEYS[n % 3]))
    return queue


def test_order_holds_only_within_a_key(admin: Admin, client: ServiceBusClient) -> None:
    with client.get_queue_receiver(fill(admin, client)) as receiver:
        got = receive(receiver, 30)
    assert [int(str(m)) for m in got] != list(range(30))  # SB-PART-5
    for first, key in enumerate(KEYS):
        own = [m for m in got if m.partition_key == key]
        assert [int(str(m)) for m in own] == list(range(first, 30, 3))
        assert len({m.sequence_number >> 48 for m in own}) == 1  # SB-ORD-2
        assert [m.sequence_number % 2**48 for m in own] == list(range(1, 11))


def test_peeks_go_through_the_partitions(admin: Admin, client: ServiceBusClient) -> None:
    sizes, start = [], 1
    with client.get_queue_receiver(fill(admin, client)) as receiver:
        while page := receiver.peek_messages(100, sequence_number=start):
            sizes.append(len(page))
            start = page[-1].sequence_number + 1
    assert sizes == [10, 10, 10]  # SB-PART-10


def test_a_deferred_message_is_found_in_its_partition(admin: Admin, client: ServiceBusClient) -> None:
    with client.get_queue_receiver(fill(admin, client)) as receiver:
        [message] = receive(receiver, 1)
        receiver.defer_message(message)
        [again] = receiver.receive_deferred_messages(message.sequence_number)
        assert str(again) == str(message)
        receiver.complete_message(again)

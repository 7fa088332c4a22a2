import os
import sys

from azure.servicebus import ServiceBusClient, ServiceBusMessage

with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_sender("orders") as sender:
        for line in sys.stdin.read().splitlines():
            order = ServiceBusMessage(line)
            sender.send_messages(order)

    # The loop ends when no message has come for 3 seconds.
    with client.get_queue_receiver("receipts", max_wait_time=3) as receiver:
        for message in receiver:
            print(str(message))
            receiver.complete_message(message)

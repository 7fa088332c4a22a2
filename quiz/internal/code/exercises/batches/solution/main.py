import os
import sys

from azure.servicebus import ServiceBusClient, ServiceBusMessage
from azure.servicebus.exceptions import MessageSizeExceededError

with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_sender("readings") as sender:
        batch = sender.create_message_batch()
        for line in sys.stdin.read().splitlines():
            message = ServiceBusMessage(line)
            try:
                batch.add_message(message)
            except MessageSizeExceededError:
                sender.send_messages(batch)
                batch = sender.create_message_batch()
                batch.add_message(message)  # raises again if it is too large for any batch
        sender.send_messages(batch)

print("All readings are sent.")

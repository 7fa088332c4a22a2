import os
import sys

from azure.servicebus import ServiceBusClient, ServiceBusMessage

with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_sender("readings") as sender:
        # TODO: send every reading, in few calls.
        batch = sender.create_message_batch()
        for line in sys.stdin.read().splitlines():
            message = ServiceBusMessage(line)
            batch.add_message(message)
        sender.send_messages(batch)

print("All readings are sent.")

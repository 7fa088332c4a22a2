import os
import sys
import uuid

from azure.servicebus import ServiceBusClient, ServiceBusMessage

with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_sender("payments") as sender:
        for line in sys.stdin.read().splitlines():  # such as: payment-1234 customer-5678 40
            payment, customer, amount = line.split()

            # TODO: after a crash, the program sends every line again. Let the broker see the repeats.
            message = ServiceBusMessage(line, message_id=str(uuid.uuid4()))
            sender.send_messages(message)
            print("Sent", payment, "of", amount, "from", customer)

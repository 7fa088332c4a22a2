import os
import sys

from azure.servicebus import ServiceBusClient, ServiceBusMessage

with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_sender("payments") as sender:
        for line in sys.stdin.read().splitlines():  # such as: payment-1234 customer-5678 40
            payment, customer, amount = line.split()

            # The same payment has the same id, in every run of the program.
            message = ServiceBusMessage(line, message_id=payment)
            sender.send_messages(message)
            print("Sent", payment, "of", amount, "from", customer)

import os
import sys
from datetime import timedelta

from azure.servicebus import ServiceBusClient, ServiceBusMessage

with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_sender("reminders") as sender:
        for line in sys.stdin.read().splitlines():  # such as: reminder-1234 90
            delay = timedelta(minutes=int(line.split()[1]))

            # TODO: nobody may receive the reminder until the delay has passed.
            message = ServiceBusMessage(line, time_to_live=delay)
            sender.send_messages(message)

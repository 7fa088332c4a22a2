import os
import sys
from datetime import datetime, timedelta, timezone

from azure.servicebus import ServiceBusClient, ServiceBusMessage

with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_sender("reminders") as sender:
        for line in sys.stdin.read().splitlines():  # such as: reminder-1234 90
            delay = timedelta(minutes=int(line.split()[1]))

            due = datetime.now(timezone.utc) + delay
            message = ServiceBusMessage(line, scheduled_enqueue_time_utc=due)
            sender.send_messages(message)

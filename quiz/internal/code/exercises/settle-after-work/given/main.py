import os
import time

import requests
from azure.servicebus import ServiceBusClient, ServiceBusReceivedMessage


def ship(message: ServiceBusReceivedMessage) -> None:
    """The work. Leave it as it is."""
    print("Shipping", message)
    time.sleep(0.3)
    # A broker cannot see your work. This line tells QueueLab that it is done.
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.message_id})


with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_receiver("orders", max_wait_time=5) as receiver:
        # TODO: lose no order, even if the program is killed in the middle of one.
        for message in receiver:
            receiver.complete_message(message)
            ship(message)

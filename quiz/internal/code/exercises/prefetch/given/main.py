import os
import time

import requests
from azure.servicebus import ServiceBusClient, ServiceBusReceivedMessage


def resize(message: ServiceBusReceivedMessage) -> None:
    """The work. Leave it as it is."""
    print("Resizing", message)
    time.sleep(1)
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.message_id})


with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    # TODO: a photo takes 1 second, and its lock lasts 5. Yet locks expire. Stop that.
    with client.get_queue_receiver("photos", prefetch_count=100, max_wait_time=5) as receiver:
        for message in receiver:
            resize(message)
            receiver.complete_message(message)

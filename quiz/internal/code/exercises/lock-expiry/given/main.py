import os
import time

import requests
from azure.servicebus import ServiceBusClient, ServiceBusReceivedMessage


def convert(message: ServiceBusReceivedMessage) -> None:
    """The work. Leave it as it is."""
    print("Converting", message)
    time.sleep(7)
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.message_id})


with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    # TODO: the lock lasts 5 seconds, and the work takes 7. Keep the message until the work is done.
    with client.get_queue_receiver("videos", max_wait_time=5) as receiver:
        for message in receiver:
            convert(message)
            receiver.complete_message(message)

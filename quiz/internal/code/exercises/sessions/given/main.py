import os

import requests
from azure.servicebus import ServiceBusClient, ServiceBusReceivedMessage


def do_step(message: ServiceBusReceivedMessage) -> None:
    """The work. Leave it as it is."""
    print(message.session_id, message)
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.message_id})


with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    # TODO: the queue requires sessions. Do the steps of every order.
    with client.get_queue_receiver("steps", max_wait_time=1) as receiver:
        for message in receiver:
            do_step(message)
            receiver.complete_message(message)

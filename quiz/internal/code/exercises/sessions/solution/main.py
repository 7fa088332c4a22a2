import os

import requests
from azure.servicebus import NEXT_AVAILABLE_SESSION, ServiceBusClient, ServiceBusReceivedMessage
from azure.servicebus.exceptions import OperationTimeoutError


def do_step(message: ServiceBusReceivedMessage) -> None:
    """The work. Leave it as it is."""
    print(message.session_id, message)
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.message_id})


with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    while True:
        try:
            # A receiver holds one session. Closing it frees that session.
            with client.get_queue_receiver(
                "steps", session_id=NEXT_AVAILABLE_SESSION, max_wait_time=1
            ) as receiver:
                for message in receiver:
                    do_step(message)
                    receiver.complete_message(message)
        except OperationTimeoutError:
            print("No session has a message. Waiting for one.")

import os
import time

import requests
from azure.servicebus import AutoLockRenewer, ServiceBusClient, ServiceBusReceivedMessage


def convert(message: ServiceBusReceivedMessage) -> None:
    """The work. Leave it as it is."""
    print("Converting", message)
    time.sleep(7)
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.message_id})


with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    # It renews each message's lock in the background, for 5 minutes at most.
    with AutoLockRenewer(max_lock_renewal_duration=300) as renewer:
        receiver = client.get_queue_receiver("videos", max_wait_time=5, auto_lock_renewer=renewer)
        with receiver:
            for message in receiver:
                convert(message)
                receiver.complete_message(message)

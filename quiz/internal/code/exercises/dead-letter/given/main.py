import os

import requests
from azure.servicebus import ServiceBusClient, ServiceBusReceivedMessage

warehouse_is_busy = True


def ship(message: ServiceBusReceivedMessage) -> None:
    """The work. Leave it as it is."""
    global warehouse_is_busy
    quantity = int(str(message))  # raises ValueError if the body is not a number
    if warehouse_is_busy:
        warehouse_is_busy = False
        raise TimeoutError("The warehouse did not answer.")
    print("Shipped", quantity, "for", message.message_id)
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.message_id})


with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_receiver("orders", max_wait_time=5) as receiver:
        for message in receiver:
            try:
                ship(message)
            except Exception as error:
                # TODO: try again only if that can help.
                print(message.message_id, "failed:", error)
                receiver.abandon_message(message)
            else:
                receiver.complete_message(message)

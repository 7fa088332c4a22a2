import os
from pathlib import Path

import requests
from azure.servicebus import ServiceBusClient, ServiceBusReceivedMessage

FOLDER = Path(os.environ["INVOICE_FOLDER"])  # stands for your database, and outlives a crash


def write_invoice(message: ServiceBusReceivedMessage) -> None:
    # The order decides the name, so a second run replaces the first one's file.
    file = FOLDER / f"{message.message_id}.txt"
    file.write_text(f"Invoice for {message.message_id}: {message}")  # keep this text
    print("Wrote an invoice for", message.message_id)
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.message_id})


with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_receiver("orders", max_wait_time=5) as receiver:
        for message in receiver:
            write_invoice(message)
            receiver.complete_message(message)

import os

import requests
from azure.storage.queue import QueueClient, QueueMessage


def publish(message: QueueMessage) -> None:
    """The last step of the work. Leave it as it is."""
    print("Published", message.id)
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.id})


connection_string = os.environ["AZURE_STORAGE_CONNECTION_STRING"]
with QueueClient.from_connection_string(connection_string, "jobs") as queue:
    while message := queue.receive_message(visibility_timeout=30):
        # A worker that takes over after a crash can skip this step.
        if not message.content.endswith(" resized"):
            print("Resized", message.content)
            queue.update_message(
                message, content=message.content + " resized", visibility_timeout=30
            )

        publish(message)
        # TODO: this call fails. Find out why, and fix it.
        queue.delete_message(message.id, message.pop_receipt)

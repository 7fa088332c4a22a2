import json
import os
import time

import requests
from azure.storage.queue import QueueClient, QueueMessage


def resize(message: QueueMessage) -> None:
    """The work. Leave it as it is."""
    print("Resizing", message.content)  # QueueLab counts the tries by this line
    print("Resized", json.loads(message.content)["photo"])
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.id})


connection_string = os.environ["AZURE_STORAGE_CONNECTION_STRING"]
queue = QueueClient.from_connection_string(connection_string, "jobs")

while True:  # QueueLab stops the program
    message = queue.receive_message(visibility_timeout=1)  # short, so that you need not wait
    if message is None:
        time.sleep(0.2)
        continue
    try:
        resize(message)
    except Exception as error:
        # TODO: the job comes back when its visibility timeout ends. Give up after 3 tries.
        print("A job failed:", error)
    else:
        queue.delete_message(message)

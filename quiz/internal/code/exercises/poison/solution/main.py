import json
import os
import time

import requests
from azure.storage.queue import QueueClient, QueueMessage

MAX_TRIES = 3


def resize(message: QueueMessage) -> None:
    """The work. Leave it as it is."""
    print("Resizing", message.content)  # QueueLab counts the tries by this line
    print("Resized", json.loads(message.content)["photo"])
    requests.post(os.environ["QUEUELAB_URL"] + "/done", json={"id": message.id})


connection_string = os.environ["AZURE_STORAGE_CONNECTION_STRING"]
queue = QueueClient.from_connection_string(connection_string, "jobs")
poison_queue = QueueClient.from_connection_string(connection_string, "jobs-poison")

while True:  # QueueLab stops the program
    message = queue.receive_message(visibility_timeout=1)  # short, so that you need not wait
    if message is None:
        time.sleep(0.2)
        continue
    # The check comes before the work, so it also catches a job that kills the process.
    if (message.dequeue_count or 0) > MAX_TRIES:
        poison_queue.send_message(message.content)
        queue.delete_message(message)  # after the send, so that a crash loses nothing
        continue
    try:
        resize(message)
    except Exception as error:
        print("A job failed:", error)
    else:
        queue.delete_message(message)

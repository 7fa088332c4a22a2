import os
import sys

from azure.storage.queue import QueueClient

# TODO: a function with a queue trigger reads this queue, but it never runs. Make it get the jobs.
with QueueClient.from_connection_string(
    os.environ["AZURE_STORAGE_CONNECTION_STRING"],
    "jobs",
) as queue:
    for line in sys.stdin.read().splitlines():  # such as: {"job": "job-1234", "photo": "cat.jpg"}
        queue.send_message(line)
        print("Sent", line)

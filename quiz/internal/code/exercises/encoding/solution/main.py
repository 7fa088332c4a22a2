import os
import sys

from azure.storage.queue import QueueClient, TextBase64EncodePolicy

# A queue trigger expects Base64 by default. This client sends plain text by default.
with QueueClient.from_connection_string(
    os.environ["AZURE_STORAGE_CONNECTION_STRING"],
    "jobs",
    message_encode_policy=TextBase64EncodePolicy(),
) as queue:
    for line in sys.stdin.read().splitlines():  # such as: {"job": "job-1234", "photo": "cat.jpg"}
        queue.send_message(line)
        print("Sent", line)

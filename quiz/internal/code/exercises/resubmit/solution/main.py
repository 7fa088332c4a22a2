import os

from azure.servicebus import ServiceBusClient, ServiceBusMessage, ServiceBusSubQueue

with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    sender = client.get_queue_sender("orders")
    receiver = client.get_queue_receiver(
        "orders", sub_queue=ServiceBusSubQueue.DEAD_LETTER, max_wait_time=3
    )
    with sender, receiver:
        for message in receiver:
            print(message.message_id, "was dead-lettered for", message.dead_letter_reason)
            if message.dead_letter_reason == "WarehouseDown":
                copy = ServiceBusMessage(
                    str(message),
                    message_id=message.message_id,
                    application_properties=message.application_properties,
                )
                sender.send_messages(copy)
                receiver.complete_message(message)  # after the send, so that a crash loses nothing
            # Any other message stays locked for now, so that the loop goes on to the next one.

import os

from azure.servicebus import ServiceBusClient, ServiceBusMessage

UNIT_PRICE = 25

with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_receiver("quotes", max_wait_time=5) as receiver:
        for request in receiver:
            price = int(str(request)) * UNIT_PRICE
            print(request.message_id, "costs", price)

            reply = ServiceBusMessage(str(price), correlation_id=request.message_id)
            with client.get_queue_sender(str(request.reply_to)) as sender:
                sender.send_messages(reply)
            receiver.complete_message(request)

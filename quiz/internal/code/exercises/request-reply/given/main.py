import os

from azure.servicebus import ServiceBusClient, ServiceBusMessage

UNIT_PRICE = 25

with ServiceBusClient.from_connection_string(os.environ["SERVICEBUS_CONNECTION_STRING"]) as client:
    with client.get_queue_receiver("quotes", max_wait_time=5) as receiver:
        for request in receiver:
            price = int(str(request)) * UNIT_PRICE
            print(request.message_id, "costs", price)

            # TODO: the reply must reach the one who asked, and say which request it answers.
            reply = ServiceBusMessage(str(price))
            with client.get_queue_sender("web-replies") as sender:
                sender.send_messages(reply)
            receiver.complete_message(request)

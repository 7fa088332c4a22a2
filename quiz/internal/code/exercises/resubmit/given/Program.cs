using Azure.Messaging.ServiceBus;

var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);
await using var sender = client.CreateSender("orders");
await using var receiver = client.CreateReceiver("orders",
    new ServiceBusReceiverOptions { SubQueue = SubQueue.DeadLetter });

while (await receiver.ReceiveMessageAsync(TimeSpan.FromSeconds(3)) is { } message)
{
    Console.WriteLine($"{message.MessageId} was dead-lettered for {message.DeadLetterReason}");
    if (message.DeadLetterReason == "WarehouseDown")
    {
        // TODO: get this order back into the queue orders.
    }
    // Any other message stays locked for now, so that the loop goes on to the next one.
}

using Azure.Messaging.ServiceBus;

var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);

await using var sender = client.CreateSender("orders");
while (Console.ReadLine() is { } line)
{
    var order = new ServiceBusMessage(line);
    await sender.SendMessageAsync(order);
}

// The loop ends when no message has come for 3 seconds.
await using var receiver = client.CreateReceiver("receipts");
while (await receiver.ReceiveMessageAsync(TimeSpan.FromSeconds(3)) is { } message)
{
    Console.WriteLine(message.Body.ToString());
    await receiver.CompleteMessageAsync(message);
}

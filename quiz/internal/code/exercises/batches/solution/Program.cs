using Azure.Messaging.ServiceBus;

var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);
await using var sender = client.CreateSender("readings");

var batch = await sender.CreateMessageBatchAsync();
while (Console.ReadLine() is { } line)
{
    var message = new ServiceBusMessage(line);
    if (!batch.TryAddMessage(message))
    {
        await sender.SendMessagesAsync(batch);
        batch.Dispose();
        batch = await sender.CreateMessageBatchAsync();
        if (!batch.TryAddMessage(message))
        {
            throw new InvalidOperationException("This reading is too large for any batch.");
        }
    }
}
await sender.SendMessagesAsync(batch);
batch.Dispose();

Console.WriteLine("All readings are sent.");

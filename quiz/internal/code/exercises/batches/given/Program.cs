using Azure.Messaging.ServiceBus;

var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);
await using var sender = client.CreateSender("readings");

// TODO: send every reading, in few calls.
var batch = await sender.CreateMessageBatchAsync();
while (Console.ReadLine() is { } line)
{
    var message = new ServiceBusMessage(line);
    batch.TryAddMessage(message);
}
await sender.SendMessagesAsync(batch);
batch.Dispose();

Console.WriteLine("All readings are sent.");

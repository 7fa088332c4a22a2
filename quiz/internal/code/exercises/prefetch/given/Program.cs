using System.Net.Http.Json;
using Azure.Messaging.ServiceBus;

using var http = new HttpClient();
var queueLab = Environment.GetEnvironmentVariable("QUEUELAB_URL");
var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);

// TODO: a photo takes 1 second, and its lock lasts 5. Yet locks expire. Stop that.
await using var receiver = client.CreateReceiver("photos",
    new ServiceBusReceiverOptions { PrefetchCount = 100 });

while (await receiver.ReceiveMessageAsync(TimeSpan.FromSeconds(5)) is { } message)
{
    await Resize(message);
    await receiver.CompleteMessageAsync(message);
}

// The work. Leave it as it is.
async Task Resize(ServiceBusReceivedMessage message)
{
    Console.WriteLine($"Resizing {message.Body}");
    await Task.Delay(TimeSpan.FromSeconds(1));
    await http.PostAsJsonAsync($"{queueLab}/done", new { id = message.MessageId });
}

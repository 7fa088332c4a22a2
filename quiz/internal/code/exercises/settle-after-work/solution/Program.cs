using System.Net.Http.Json;
using Azure.Messaging.ServiceBus;

using var http = new HttpClient();
var queueLab = Environment.GetEnvironmentVariable("QUEUELAB_URL");
var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);
await using var receiver = client.CreateReceiver("orders");

while (await receiver.ReceiveMessageAsync(TimeSpan.FromSeconds(5)) is { } message)
{
    await Ship(message);
    await receiver.CompleteMessageAsync(message); // only now is it safe to delete
}

// The work. Leave it as it is.
async Task Ship(ServiceBusReceivedMessage message)
{
    Console.WriteLine($"Shipping {message.Body}");
    await Task.Delay(300);
    // A broker cannot see your work. This line tells QueueLab that it is done.
    await http.PostAsJsonAsync($"{queueLab}/done", new { id = message.MessageId });
}

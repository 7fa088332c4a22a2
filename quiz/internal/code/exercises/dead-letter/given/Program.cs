using System.Net.Http.Json;
using Azure.Messaging.ServiceBus;

var warehouseIsBusy = true;
using var http = new HttpClient();
var queueLab = Environment.GetEnvironmentVariable("QUEUELAB_URL");
var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);
await using var receiver = client.CreateReceiver("orders");

while (await receiver.ReceiveMessageAsync(TimeSpan.FromSeconds(5)) is { } message)
{
    try
    {
        await Ship(message);
        await receiver.CompleteMessageAsync(message);
    }
    catch (Exception error)
    {
        // TODO: try again only if that can help.
        Console.WriteLine($"{message.MessageId} failed: {error.Message}");
        await receiver.AbandonMessageAsync(message);
    }
}

// The work. Leave it as it is.
async Task Ship(ServiceBusReceivedMessage message)
{
    var quantity = int.Parse(message.Body.ToString()); // throws FormatException if it is not a number
    if (warehouseIsBusy)
    {
        warehouseIsBusy = false;
        throw new TimeoutException("The warehouse did not answer.");
    }
    Console.WriteLine($"Shipped {quantity} for {message.MessageId}");
    await http.PostAsJsonAsync($"{queueLab}/done", new { id = message.MessageId });
}

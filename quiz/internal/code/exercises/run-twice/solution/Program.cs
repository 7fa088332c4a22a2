using System.Net.Http.Json;
using Azure.Messaging.ServiceBus;

// The folder stands for your database, and outlives a crash.
var folder = Environment.GetEnvironmentVariable("INVOICE_FOLDER")!;
using var http = new HttpClient();
var queueLab = Environment.GetEnvironmentVariable("QUEUELAB_URL");
var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);
await using var receiver = client.CreateReceiver("orders");

while (await receiver.ReceiveMessageAsync(TimeSpan.FromSeconds(5)) is { } message)
{
    await WriteInvoice(message);
    await receiver.CompleteMessageAsync(message);
}

async Task WriteInvoice(ServiceBusReceivedMessage message)
{
    // The order decides the name, so a second run replaces the first one's file.
    var file = Path.Combine(folder, $"{message.MessageId}.txt");
    File.WriteAllText(file, $"Invoice for {message.MessageId}: {message.Body}"); // keep this text
    Console.WriteLine($"Wrote an invoice for {message.MessageId}");
    await http.PostAsJsonAsync($"{queueLab}/done", new { id = message.MessageId });
}

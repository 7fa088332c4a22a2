using System.Net.Http.Json;
using Azure.Messaging.ServiceBus;

using var http = new HttpClient();
var queueLab = Environment.GetEnvironmentVariable("QUEUELAB_URL");
var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);

// TODO: the queue requires sessions. Do the steps of every order.
await using var processor = client.CreateProcessor("steps");
processor.ProcessMessageAsync += args => DoStep(args.Message); // completed when this returns
processor.ProcessErrorAsync += async args =>
{
    Console.WriteLine(args.Exception.Message);
    await Task.Delay(500);
};
await processor.StartProcessingAsync();
await Task.Delay(Timeout.Infinite); // QueueLab stops the program

// The work. Leave it as it is.
async Task DoStep(ServiceBusReceivedMessage message)
{
    Console.WriteLine($"{message.SessionId} {message.Body}");
    await http.PostAsJsonAsync($"{queueLab}/done", new { id = message.MessageId });
}

using System.Net.Http.Json;
using Azure.Messaging.ServiceBus;

using var http = new HttpClient();
var queueLab = Environment.GetEnvironmentVariable("QUEUELAB_URL");
var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);

await using var processor = client.CreateProcessor("videos", new ServiceBusProcessorOptions
{
    AutoCompleteMessages = false,
    MaxAutoLockRenewalDuration = TimeSpan.FromMinutes(5), // longer than the longest work
});
processor.ProcessMessageAsync += async args =>
{
    await Convert(args.Message);
    await args.CompleteMessageAsync(args.Message);
};
processor.ProcessErrorAsync += args =>
{
    Console.WriteLine(args.Exception.Message);
    return Task.CompletedTask;
};
await processor.StartProcessingAsync();
await Task.Delay(Timeout.Infinite); // QueueLab stops the program

// The work. Leave it as it is.
async Task Convert(ServiceBusReceivedMessage message)
{
    Console.WriteLine($"Converting {message.Body}");
    await Task.Delay(TimeSpan.FromSeconds(7));
    await http.PostAsJsonAsync($"{queueLab}/done", new { id = message.MessageId });
}

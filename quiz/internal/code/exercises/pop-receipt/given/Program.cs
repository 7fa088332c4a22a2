using System.Net.Http.Json;
using Azure.Storage.Queues;
using Azure.Storage.Queues.Models;

using var http = new HttpClient();
var queueLab = Environment.GetEnvironmentVariable("QUEUELAB_URL");
var connectionString = Environment.GetEnvironmentVariable("AZURE_STORAGE_CONNECTION_STRING");
var queue = new QueueClient(connectionString, "jobs");
var visibilityTimeout = TimeSpan.FromSeconds(30);

while ((await queue.ReceiveMessageAsync(visibilityTimeout)).Value is { } message)
{
    var popReceipt = message.PopReceipt;

    // A worker that takes over after a crash can skip this step.
    if (!message.Body.ToString().EndsWith(" resized"))
    {
        Console.WriteLine($"Resized {message.Body}");
        await queue.UpdateMessageAsync(
            message.MessageId, popReceipt, $"{message.Body} resized", visibilityTimeout);
    }

    await Publish(message);
    // TODO: this call fails. Find out why, and fix it.
    await queue.DeleteMessageAsync(message.MessageId, popReceipt);
}

// The last step of the work. Leave it as it is.
async Task Publish(QueueMessage message)
{
    Console.WriteLine($"Published {message.MessageId}");
    await http.PostAsJsonAsync($"{queueLab}/done", new { id = message.MessageId });
}

using System.Net.Http.Json;
using System.Text.Json.Nodes;
using Azure.Storage.Queues;
using Azure.Storage.Queues.Models;

const int MaxTries = 3;

using var http = new HttpClient();
var queueLab = Environment.GetEnvironmentVariable("QUEUELAB_URL");
var connectionString = Environment.GetEnvironmentVariable("AZURE_STORAGE_CONNECTION_STRING");
var queue = new QueueClient(connectionString, "jobs");
var poisonQueue = new QueueClient(connectionString, "jobs-poison");
var visibilityTimeout = TimeSpan.FromSeconds(1); // short, so that you need not wait

while (true) // QueueLab stops the program
{
    if ((await queue.ReceiveMessageAsync(visibilityTimeout)).Value is not { } message)
    {
        await Task.Delay(200);
        continue;
    }
    // The check comes before the work, so it also catches a job that kills the process.
    if (message.DequeueCount > MaxTries)
    {
        // The delete comes after the send, so that a crash loses nothing.
        await poisonQueue.SendMessageAsync(message.Body);
        await queue.DeleteMessageAsync(message.MessageId, message.PopReceipt);
        continue;
    }
    try
    {
        await Resize(message);
        await queue.DeleteMessageAsync(message.MessageId, message.PopReceipt);
    }
    catch (Exception error)
    {
        Console.WriteLine($"A job failed: {error.Message}");
    }
}

// The work. Leave it as it is.
async Task Resize(QueueMessage message)
{
    Console.WriteLine($"Resizing {message.Body}"); // QueueLab counts the tries by this line
    Console.WriteLine($"Resized {JsonNode.Parse(message.Body.ToString())!["photo"]}");
    await http.PostAsJsonAsync($"{queueLab}/done", new { id = message.MessageId });
}

using Azure.Storage.Queues;

var connectionString = Environment.GetEnvironmentVariable("AZURE_STORAGE_CONNECTION_STRING");

// A queue trigger expects Base64 by default. This client sends plain text by default.
var queue = new QueueClient(connectionString, "jobs",
    new QueueClientOptions { MessageEncoding = QueueMessageEncoding.Base64 });

while (Console.ReadLine() is { } line) // such as: {"job": "job-1234", "photo": "cat.jpg"}
{
    await queue.SendMessageAsync(line);
    Console.WriteLine($"Sent {line}");
}

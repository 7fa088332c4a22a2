using Azure.Storage.Queues;

var connectionString = Environment.GetEnvironmentVariable("AZURE_STORAGE_CONNECTION_STRING");

// TODO: a function with a queue trigger reads this queue, but it never runs. Make it get the jobs.
var queue = new QueueClient(connectionString, "jobs");

while (Console.ReadLine() is { } line) // such as: {"job": "job-1234", "photo": "cat.jpg"}
{
    await queue.SendMessageAsync(line);
    Console.WriteLine($"Sent {line}");
}

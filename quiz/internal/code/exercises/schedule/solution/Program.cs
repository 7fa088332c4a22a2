using Azure.Messaging.ServiceBus;

var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);
await using var sender = client.CreateSender("reminders");

while (Console.ReadLine() is { } line) // such as: reminder-1234 90
{
    var delay = TimeSpan.FromMinutes(int.Parse(line.Split(' ')[1]));

    var message = new ServiceBusMessage(line) { ScheduledEnqueueTime = DateTimeOffset.UtcNow + delay };
    await sender.SendMessageAsync(message);
}

using Azure.Messaging.ServiceBus;

var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);
await using var sender = client.CreateSender("payments");

while (Console.ReadLine() is { } line) // such as: payment-1234 customer-5678 40
{
    var words = line.Split(' ');
    var (payment, customer, amount) = (words[0], words[1], words[2]);

    // TODO: after a crash, the program sends every line again. Let the broker see the repeats.
    var message = new ServiceBusMessage(line) { MessageId = Guid.NewGuid().ToString() };
    await sender.SendMessageAsync(message);
    Console.WriteLine($"Sent {payment} of {amount} from {customer}");
}

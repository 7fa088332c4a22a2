using Azure.Messaging.ServiceBus;

const int UnitPrice = 25;

var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);
await using var receiver = client.CreateReceiver("quotes");

while (await receiver.ReceiveMessageAsync(TimeSpan.FromSeconds(5)) is { } request)
{
    var price = int.Parse(request.Body.ToString()) * UnitPrice;
    Console.WriteLine($"{request.MessageId} costs {price}");

    // TODO: the reply must reach the one who asked, and say which request it answers.
    var reply = new ServiceBusMessage($"{price}");
    await using var sender = client.CreateSender("web-replies");
    await sender.SendMessageAsync(reply);
    await receiver.CompleteMessageAsync(request);
}

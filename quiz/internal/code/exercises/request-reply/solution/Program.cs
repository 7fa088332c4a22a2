using Azure.Messaging.ServiceBus;

const int UnitPrice = 25;

var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
await using var client = new ServiceBusClient(connectionString);
await using var receiver = client.CreateReceiver("quotes");

while (await receiver.ReceiveMessageAsync(TimeSpan.FromSeconds(5)) is { } request)
{
    var price = int.Parse(request.Body.ToString()) * UnitPrice;
    Console.WriteLine($"{request.MessageId} costs {price}");

    var reply = new ServiceBusMessage($"{price}") { CorrelationId = request.MessageId };
    await using var sender = client.CreateSender(request.ReplyTo);
    await sender.SendMessageAsync(reply);
    await receiver.CompleteMessageAsync(request);
}

// A processor with the PrefetchCount that the first argument gives. With a second, it crashes once in its work.
using System.Net.Http.Json;
using Azure.Messaging.ServiceBus;
using Azure.Storage.Queues;
using Azure.Storage.Queues.Models;

const int Orders = 8;
var url = Environment.GetEnvironmentVariable("QUEUELAB_URL");
await using var client = new ServiceBusClient(Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING"));
var isFirstStart = !File.Exists("sent");
if (isFirstStart)
{
    File.WriteAllText("sent", "");
    await client.CreateSender("orders").SendMessagesAsync(
        Enumerable.Range(1, Orders).Select(n => new ServiceBusMessage { MessageId = $"order-{n}" }));
}

var processor = client.CreateProcessor("orders", new ServiceBusProcessorOptions
{
    PrefetchCount = int.Parse(args[0]),
    ReceiveMode = ServiceBusReceiveMode.PeekLock,
    MaxAutoLockRenewalDuration = TimeSpan.Zero,
    AutoCompleteMessages = true,
});
var runs = 0;
var finished = new TaskCompletionSource();
processor.ProcessErrorAsync += _ => Task.CompletedTask;
processor.ProcessMessageAsync += async arguments =>
{
    var message = arguments.Message;
    await Task.Delay(900);
    if (args.Length > 1 && isFirstStart)
    {
        await new HttpClient().PostAsJsonAsync(url + "/faults", new { crash = "command", down = "10ms" });
        await Task.Delay(Timeout.Infinite);
    }
    await new HttpClient().PostAsJsonAsync( // System.Net.Http.Json
        Environment.GetEnvironmentVariable("QUEUELAB_URL") + "/done",
        new { id = message.MessageId });
    if (++runs == Orders) finished.SetResult();
};
await processor.StartProcessingAsync();
await finished.Task;
await processor.CloseAsync();

// The cures that the summary shows have to compile.
static class Cures
{
    public static async Task OfServiceBus(ServiceBusSessionReceiver receiver, ServiceBusReceivedMessage message)
    {
        await receiver.ReceiveMessagesAsync(maxMessages: 1);
        await receiver.RenewMessageLockAsync(message);
        await receiver.RenewSessionLockAsync();
        await receiver.CompleteMessageAsync(message);
    }

    public static async Task OfStorage(QueueClient queue, QueueMessage message)
    {
        await queue.ReceiveMessagesAsync(maxMessages: 1);
        await queue.ReceiveMessagesAsync(
            maxMessages: 1, visibilityTimeout: TimeSpan.FromMinutes(5));
        var updated = await queue.UpdateMessageAsync(message.MessageId,
            message.PopReceipt, visibilityTimeout: TimeSpan.FromMinutes(1));
        message = message.Update(updated.Value);
        await queue.DeleteMessageAsync(
            message.MessageId, message.PopReceipt);
    }
}

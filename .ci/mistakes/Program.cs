// Small programs, right and wrong. The first argument names one, and the second a fault that it causes once, in its work.
using System.Net.Http.Json;
using Azure.Messaging.ServiceBus;

var (name, fault) = (args[0], args.ElementAtOrDefault(1));
var queueLab = Environment.GetEnvironmentVariable("QUEUELAB_URL");
var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
if (name == "connects-for-each")
{
    await Task.WhenAll(Enumerable.Range(1, 12).Select(async _ =>
    {
        await using var own = new ServiceBusClient(connectionString);
        await own.CreateSender("orders").SendMessageAsync(new ServiceBusMessage());
    }));
    return;
}

var retry = new ServiceBusRetryOptions { TryTimeout = TimeSpan.FromSeconds(fault == "loseReplies" ? 4 : 60) };
await using var client = new ServiceBusClient(connectionString, new ServiceBusClientOptions { RetryOptions = retry });
var (orders, work) = name switch
{
    "prefetches" => (8, 900),
    "reports-last" => (8, 1500),
    "slow" => (1, 6000),
    "does-not-await" => (3, 1000),
    _ => (3, 100),
};
await new HttpClient().GetFromJsonAsync<object>(queueLab + "/metrics"); // The first request is slow, so it comes before any lock.
var isFirstStart = !File.Exists("sent");
if (isFirstStart)
{
    File.WriteAllText("sent", "");
    await client.CreateSender("orders").SendMessagesAsync(
        Enumerable.Range(1, orders).Select(n => new ServiceBusMessage { MessageId = $"order-{n}" }));
}

var processor = client.CreateProcessor("orders", new ServiceBusProcessorOptions
{
    PrefetchCount = name switch { "prefetches" => 8, "right" => 2, _ => 0 },
    MaxConcurrentCalls = name == "reports-last" ? orders : 1,
    ReceiveMode = ServiceBusReceiveMode.PeekLock,
    MaxAutoLockRenewalDuration = name == "right" ? TimeSpan.FromMinutes(5) : TimeSpan.Zero,
    AutoCompleteMessages = name != "never-settles",
});
var runs = 0;
var finished = new TaskCompletionSource();
processor.ProcessErrorAsync += _ => Task.CompletedTask;
processor.ProcessMessageAsync += arguments =>
{
    var handling = Handle(arguments);
    return name == "does-not-await" ? Task.CompletedTask : handling;
};
await processor.StartProcessingAsync();
if (fault == null || name == "does-not-await" && isFirstStart)
{
    await finished.Task;
}
else
{
    var peeker = client.CreateReceiver("orders");
    while (await peeker.PeekMessageAsync(fromSequenceNumber: 1) != null) await Task.Delay(300);
}
await processor.CloseAsync();

async Task Handle(ProcessMessageEventArgs arguments)
{
    var message = arguments.Message;
    await Task.Delay(name == "does-not-await" ? work * (int)message.SequenceNumber : work);
    if (name == "reports-last") await arguments.CompleteMessageAsync(message);
    if (fault != null && isFirstStart && message.MessageId == (name == "right" ? "order-2" : "order-3")) await CauseFault();
    await new HttpClient().PostAsJsonAsync(Environment.GetEnvironmentVariable("QUEUELAB_URL") + "/done", new { id = message.MessageId });
    if (Interlocked.Increment(ref runs) == orders) finished.SetResult();
}

async Task CauseFault()
{
    isFirstStart = false;
    object body = fault switch
    {
        "crash" => new { crash = "command", down = "10ms" },
        "disconnect" => new { disconnect = "command" },
        "dropLocks" => new { dropLocks = "orders" },
        "outage" => new { outage = "servicebus", @for = "300ms" },
        _ => new { loseReplies = "command", chance = "100%", calls = new[] { "settle" }, during = new[] { "0s", "2s" } },
    };
    (await new HttpClient().PostAsJsonAsync(queueLab + "/faults", body)).EnsureSuccessStatusCode();
    if (fault == "crash") await Task.Delay(Timeout.Infinite);
}

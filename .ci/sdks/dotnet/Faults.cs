using System.Net.Http.Json;
using System.Transactions;
using Azure;
using Azure.Storage.Queues;
using Azure.Storage.Queues.Models;

/// <summary>Tests that cause faults and skip time, on the entities of faults.yaml. None waits for a lock or an outage to end.</summary>
[Needs(Server.Faulty)]
class Faults : Fixture
{
    static readonly HttpClient Lab = new();
    static readonly TimeSpan LockDuration = TimeSpan.FromMinutes(5);

    static async Task Post(string path, object body) =>
        (await Lab.PostAsJsonAsync(Environment.GetEnvironmentVariable("QUEUELAB_URL") + path, body)).EnsureSuccessStatusCode();

    static Task Cause(object fault) => Post("/faults", fault);
    static Task Skip(string by) => Post("/skip", new { by });

    static Task LoseRepliesForAMinute(string kind) =>
        Cause(new { loseReplies = "command", chance = "100%", calls = new[] { kind }, during = new[] { "0s", "1m" } });

    /// <summary>Ends that minute, and the 65 s after which a lost reply becomes a timeout (SB-NET-5).</summary>
    static Task SkipTheSilence() => Skip("66s");

    public override Task Begin() => Post("/reset", new { });

    ServiceBusClient Retrying => field ??= Connect(o =>
        o.RetryOptions = new() { MaxRetries = 100, Mode = ServiceBusRetryMode.Fixed, Delay = Seconds(0.1) });

    static QueueClient Jobs(int retries = 0, double timeout = 30) => new(
        Environment.GetEnvironmentVariable("AZURE_STORAGE_CONNECTION_STRING"), "jobs",
        new() { Retry = { MaxRetries = retries, MaxDelay = Seconds(0.1), NetworkTimeout = Seconds(timeout) } });

    static async Task Until(Func<Task<bool>> condition)
    {
        while (!await condition()) await Task.Delay(20);
    }

    static async Task StillWaits(Task call) => True(await Task.WhenAny(call, Task.Delay(Moment)) != call, "the call still waits");

    public async Task AFiveMinuteLockExpiresAtOnce()
    {
        await Send("orders", "a");
        var receiver = Client.CreateReceiver("orders", new ServiceBusReceiverOptions { PrefetchCount = 20 });
        var first = await Next(receiver);
        var before = Now;
        await Skip("3d"); // far longer than the token lasts
        await Fails(MessageLockLost, () => receiver.CompleteMessageAsync(first));
        var again = await Next(receiver);
        Equal(2, again.DeliveryCount);
        Between(before + LockDuration, again.LockedUntil, Now + LockDuration);
        await receiver.CompleteMessageAsync(again);
    }

    public async Task AScheduledMessageComesAfterASkip()
    {
        await Skip("1d");
        await Client.CreateSender("orders").ScheduleMessageAsync(new("a"), Now.AddHours(1));
        var receive = Next("orders");
        await Skip("58m");
        await StillWaits(receive);
        await Skip("2m");
        Equal("a", (await receive).Body.ToString());
    }

    public async Task ASkipRenewsTheCredits() // SB-THR-1, SB-THR-5
    {
        await Skip("1500ms");
        var sender = Client.CreateSender("orders");
        Task SendBatch() => sender.SendMessagesAsync(Numbers(600).Select(n => new ServiceBusMessage(n)));
        await Fails(ServiceBusy, () => Task.WhenAll(Numbers(10).Select(_ => SendBatch())));
        await Skip("1s");
        await Send("orders", Numbers(600)); // Another sender, since the first now waits for 10 s (SB-RETRY-3).
    }

    public async Task ACutKeepsAMessageLockAndFreesASession() // SB-LOCK-14, SB-SESS-9
    {
        await Send("orders", "a");
        await SendInSession("sessions", "s", "b");
        var (receiver, session) = (Retrying.CreateReceiver("orders"), await Retrying.AcceptSessionAsync("sessions", "s"));
        var (message, inSession) = (await Next(receiver), await Next(session));
        await Cause(new { disconnect = "command" });
        await Fails(SessionLockLost, () => session.CompleteMessageAsync(inSession));
        await Retrying.CreateReceiver("orders").PeekMessageAsync(); // Now no link is left from before the cut (SB-CONN-2).
        await receiver.CompleteMessageAsync(message);
        Equal(null, await receiver.PeekMessageAsync());
        Equal(1, (await Next(await Retrying.AcceptSessionAsync("sessions", "s"))).DeliveryCount);
    }

    public async Task AnOutageIsTransientAndAProcessorOutlivesIt() // SB-NET-4
    {
        var handled = new TaskCompletionSource<string>();
        await using var processor = Retrying.CreateProcessor("orders");
        processor.ProcessMessageAsync += e => Task.FromResult(handled.TrySetResult(e.Message.Body.ToString()));
        processor.ProcessErrorAsync += _ => Task.CompletedTask;
        await processor.StartProcessingAsync();
        await StillWaits(handled.Task);

        await Cause(new { outage = "servicebus", @for = "1h" });
        var refusal = await Throws<ServiceBusException>(() => Send("orders", "refused"));
        Equal((GeneralError, true), (refusal.Reason, refusal.IsTransient));
        await Fails(ServiceBusy, () => new ServiceBusAdministrationClient(
            ConnectionString, new ServiceBusAdministrationClientOptions { Retry = { MaxRetries = 0 } }).GetQueueAsync("orders"));
        var send = Retrying.CreateSender("orders").SendMessageAsync(new("a"));
        await StillWaits(send);
        await Skip("1h");
        await send;
        Equal("a", await handled.Task);
    }

    public async Task DroppedLocksCountNoDelivery() // SB-LOCK-12
    {
        await Send("orders", "a");
        var receiver = Client.CreateReceiver("orders");
        var message = await Next(receiver);
        await Cause(new { dropLocks = "orders" });
        await Fails(MessageLockLost, () => receiver.CompleteMessageAsync(message));
        Equal(1, (await Next(receiver)).DeliveryCount);

        var session = await Retrying.AcceptSessionAsync("sessions", "s");
        await Cause(new { dropLocks = "sessions" });
        await Fails(SessionLockLost, () => session.RenewSessionLockAsync());
    }

    public async Task ASendWhoseReplyIsLostTimesOutAndIsStored()
    {
        var sender = Connect(o => o.RetryOptions.TryTimeout = Seconds(3)).CreateSender("orders");
        await LoseRepliesForAMinute("send");
        await Fails(ServiceTimeout, () => sender.SendMessageAsync(new("a")));
        await Holds("orders", "a");
    }

    public async Task ARetryAfterALostReplyDoesTheCallAgain()
    {
        await LoseRepliesForAMinute("send");
        var send = Retrying.CreateSender("orders").SendMessageAsync(new("a"));
        await Until(async () => (await Peek("orders")).Count == 1);
        await SkipTheSilence();
        await send;
        await Holds("orders", "a", "a");

        var receiver = Retrying.CreateReceiver("orders");
        var message = await Next(receiver);
        await LoseRepliesForAMinute("settle");
        var complete = receiver.CompleteMessageAsync(message);
        await Until(async () => (await Admin.GetQueueRuntimePropertiesAsync("orders")).Value.ActiveMessageCount == 1);
        await SkipTheSilence();
        await Fails(MessageLockLost, () => complete);
    }

    public async Task ACommitWhoseReplyIsLostIsInDoubt()
    {
        await LoseRepliesForAMinute("send");
        var commit = Task.Run(async () =>
        {
            using var scope = new TransactionScope(TransactionScopeAsyncFlowOption.Enabled);
            await Retrying.CreateSender("orders").SendMessageAsync(new("a"));
            scope.Complete();
        });
        await Until(async () => (await Peek("orders")).Count == 1);
        await SkipTheSilence();
        await Throws<TransactionInDoubtException>(() => commit);
    }

    public async Task ALostDeliveryOfReceiveAndDeleteIsGone()
    {
        await Send("orders", "a", "b");
        await LoseRepliesForAMinute("receive");
        var receive = Next(Client.CreateReceiver("orders", Deleting));
        await Until(async () => (await Peek("orders")).Count == 1);
        await StillWaits(receive);
        await SkipTheSilence();
        Equal("b", (await receive).Body.ToString());
    }

    public async Task StorageMeetsSkipsOutagesCutsAndLostReplies()
    {
        var jobs = Jobs();
        await jobs.SendMessageAsync("a");
        QueueMessage first = await jobs.ReceiveMessageAsync(TimeSpan.FromHours(1));
        await Skip("1h");
        QueueMessage again = await jobs.ReceiveMessageAsync(TimeSpan.FromHours(2));
        Equal(2, again.DequeueCount);
        Between(Now.AddHours(2).AddSeconds(-20), again.NextVisibleOn!.Value, Now.AddHours(2));
        Equal(404, (await Throws<RequestFailedException>(() => jobs.DeleteMessageAsync(first.MessageId, first.PopReceipt))).Status);

        await Cause(new { outage = "storage", @for = "1h" });
        var refusal = await Throws<RequestFailedException>(() => jobs.SendMessageAsync("refused"));
        Equal((503, "ServerBusy"), (refusal.Status, refusal.ErrorCode));
        await Skip("1h");
        await Cause(new { disconnect = "command" });
        await Jobs(retries: 3).DeleteMessageAsync(again.MessageId, again.PopReceipt);

        await LoseRepliesForAMinute("send");
        await Throws<TaskCanceledException>(() => Jobs(timeout: 1).SendMessageAsync("b"));
        await Until(async () => (await jobs.PeekMessagesAsync()).Value.Length == 1);
    }
}

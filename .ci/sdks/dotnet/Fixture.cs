/// <summary>Clients and entities for one test. Nothing is retried, so that a retry cannot hide a fault.</summary>
abstract class Fixture : IAsyncDisposable
{
    protected static readonly string ConnectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING")!;
    protected static readonly ServiceBusAdministrationClient Admin =
        new(ConnectionString, new ServiceBusAdministrationClientOptions { Retry = { MaxRetries = 0 } });
    protected static readonly TimeSpan ShortestLock = Seconds(5); // SB-CFG-1
    protected static readonly TimeSpan Moment = Seconds(0.3);
    protected static readonly ServiceBusReceiverOptions Deleting = new() { ReceiveMode = ServiceBusReceiveMode.ReceiveAndDelete };

    readonly List<ServiceBusClient> clients = [];
    protected ServiceBusClient Client => field ??= Connect();

    protected static DateTimeOffset Now => DateTimeOffset.UtcNow;
    protected static TimeSpan Seconds(double n) => TimeSpan.FromSeconds(n);
    protected static Task WaitPast(DateTimeOffset time) => Task.Delay(Moment + (time > Now ? time - Now : TimeSpan.Zero));
    protected static string NewName() => $"e{Guid.NewGuid():N}";

    protected ServiceBusClient Connect(Action<ServiceBusClientOptions>? change = null, string? connectionString = null)
    {
        var options = new ServiceBusClientOptions { RetryOptions = { MaxRetries = 0, TryTimeout = Seconds(30) } };
        change?.Invoke(options);
        clients.Add(new(connectionString ?? ConnectionString, options));
        return clients[^1];
    }

    public virtual Task Begin() => Task.CompletedTask;

    public async ValueTask DisposeAsync()
    {
        foreach (var client in clients) await client.DisposeAsync();
    }

    protected static async Task<string> Queue(Action<CreateQueueOptions>? change = null)
    {
        var options = new CreateQueueOptions(NewName());
        change?.Invoke(options);
        return (await Admin.CreateQueueAsync(options)).Value.Name;
    }

    protected static Task<string> SessionQueue() => Queue(q => q.RequiresSession = true);

    protected static async Task<string> Topic(params string[] subscriptions)
    {
        var topic = (await Admin.CreateTopicAsync(NewName())).Value.Name;
        foreach (var name in subscriptions) await Admin.CreateSubscriptionAsync(topic, name);
        return topic;
    }

    protected static string Subscription(string topic, string name) => $"{topic}/Subscriptions/{name}";
    protected static string DeadLetters(string entity) => $"{entity}/$DeadLetterQueue";

    protected static async Task Update(string queue, Action<QueueProperties> change)
    {
        QueueProperties properties = await Admin.GetQueueAsync(queue);
        change(properties);
        await Admin.UpdateQueueAsync(properties);
    }

    protected Task Send(string to, ServiceBusMessage message) => Client.CreateSender(to).SendMessageAsync(message);

    protected Task Send(string to, params string[] bodies) =>
        Client.CreateSender(to).SendMessagesAsync(bodies.Select(body => new ServiceBusMessage(body)));

    protected Task SendInSession(string to, string session, params string[] bodies) =>
        Client.CreateSender(to).SendMessagesAsync(bodies.Select(body => new ServiceBusMessage(body) { SessionId = session }));

    protected static async Task<ServiceBusReceivedMessage> Next(ServiceBusReceiver receiver) =>
        await receiver.ReceiveMessageAsync(Seconds(15)) ?? throw new TimeoutException($"no message in {receiver.EntityPath}");

    protected Task<ServiceBusReceivedMessage> Next(string entity) => Next(Client.CreateReceiver(entity));

    protected static async Task<List<ServiceBusReceivedMessage>> Take(ServiceBusReceiver receiver, int count)
    {
        List<ServiceBusReceivedMessage> all = [];
        while (all.Count < count)
        {
            var more = await receiver.ReceiveMessagesAsync(count - all.Count, Seconds(15));
            True(more.Count > 0, $"{count} messages arrive, not {all.Count}");
            all.AddRange(more);
        }
        return all;
    }

    protected static async Task NothingComes(ServiceBusReceiver receiver) =>
        Equal(null, (await receiver.ReceiveMessageAsync(Moment))?.Body.ToString());

    protected static IEnumerable<string> Bodies(IEnumerable<ServiceBusReceivedMessage> messages) =>
        messages.Select(m => m.Body.ToString());

    protected static string[] Numbers(int count) => [.. Enumerable.Range(0, count).Select(n => n.ToString())];

    protected Task<IReadOnlyList<ServiceBusReceivedMessage>> Peek(string entity) =>
        Client.CreateReceiver(entity).PeekMessagesAsync(250);

    /// <summary>Asserts all that an entity holds, locked or not.</summary>
    protected async Task Holds(string entity, params string[] bodies) => Sequence(bodies, Bodies(await Peek(entity)));
}

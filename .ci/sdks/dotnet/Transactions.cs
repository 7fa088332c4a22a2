using System.Transactions;

class Transactions : Fixture
{
    static async Task Transact(bool commit, Func<Task> work)
    {
        using (var scope = new TransactionScope(TransactionScopeAsyncFlowOption.Enabled))
        {
            await work();
            if (commit) scope.Complete();
        }
        if (!commit) await Task.Delay(Moment); // The SDK does not wait for a rollback.
    }

    static Task Commit(Func<Task> work) => Transact(true, work);
    static Task RollBack(Func<Task> work) => Transact(false, work);

    ServiceBusClient CrossEntity() => Connect(o => o.EnableCrossEntityTransactions = true);

    public async Task SendAndComplete() // SB-TX-1, SB-TX-2
    {
        var queue = await Queue();
        await Send(queue, "in");
        var (sender, receiver) = (Client.CreateSender(queue), Client.CreateReceiver(queue));
        var message = await Next(receiver);
        async Task Work()
        {
            await receiver.CompleteMessageAsync(message);
            await sender.SendMessagesAsync([new("a"), new("b")]);
            using var outside = new TransactionScope(TransactionScopeOption.Suppress, TransactionScopeAsyncFlowOption.Enabled);
            await Holds(queue, "in");
        }
        await RollBack(Work);
        await Holds(queue, "in");
        await NothingComes(receiver);
        await Commit(Work);
        await Holds(queue, "a", "b");
        await Fails(MessageLockLost, () => receiver.CompleteMessageAsync(message));
    }

    public async Task EverySettlement() // SB-TX-1
    {
        var queue = await Queue();
        await Send(queue, "abandoned", "deferred", "dead");
        var receiver = Client.CreateReceiver(queue);
        var messages = await Take(receiver, 3);
        await Commit(async () =>
        {
            await receiver.RenewMessageLockAsync(messages[0]);
            await receiver.AbandonMessageAsync(messages[0], Messages.EveryType());
            await receiver.DeferMessageAsync(messages[1]);
            await receiver.DeadLetterMessageAsync(messages[2], "reason");
        });
        Messages.HasEveryType(await Next(receiver));
        Equal("reason", (await Next(DeadLetters(queue))).DeadLetterReason);
        var deferred = await receiver.ReceiveDeferredMessageAsync(messages[1].SequenceNumber);
        await RollBack(() => receiver.CompleteMessageAsync(deferred));
        await Commit(() => receiver.CompleteMessageAsync(deferred));
        await Holds(queue, "abandoned");
    }

    public async Task ScheduleAndCancel() // SB-TX-1
    {
        var queue = await Queue();
        var sender = Client.CreateSender(queue);
        long number = 0;
        async Task Schedule() => number = await sender.ScheduleMessageAsync(new("a"), Now.AddHours(1));
        await RollBack(Schedule);
        await Holds(queue);
        await Commit(Schedule);
        await RollBack(() => sender.CancelScheduledMessageAsync(number));
        await Holds(queue, "a");
        await Commit(() => sender.CancelScheduledMessageAsync(number));
        await Holds(queue);
    }

    public async Task SessionState()
    {
        var queue = await SessionQueue();
        await SendInSession(queue, "s", "in");
        var session = await Client.AcceptNextSessionAsync(queue);
        var message = await Next(session);
        async Task Work()
        {
            await session.CompleteMessageAsync(message);
            await session.SetSessionStateAsync(new("done"));
            await SendInSession(queue, "other", "out"); // SB-TX-4
        }
        await RollBack(Work);
        Equal(null, await session.GetSessionStateAsync());
        await Commit(Work);
        Equal("done", (await session.GetSessionStateAsync()).ToString());
        await Holds(queue, "out");
    }

    public async Task ATopicWithItsSubscription() // SB-TX-4
    {
        var topic = await Topic("s");
        await Send(topic, "in");
        var receiver = Client.CreateReceiver(topic, "s");
        var message = await Next(receiver);
        await Commit(async () =>
        {
            await Send(topic, "out");
            await receiver.CompleteMessageAsync(message);
        });
        await Holds(Subscription(topic, "s"), "out");
    }

    public async Task ASecondEntityOrConnectionIsRefused() // SB-TX-4
    {
        var (first, second) = (await Queue(), await Queue());
        await RollBack(async () =>
        {
            await Send(first, "a");
            await Throws<InvalidOperationException>(() => Send(second, "b"));
        });
        await Commit(async () =>
        {
            await Send(first, "c");
            await Throws<ServiceBusException>(() => Connect().CreateSender(first).SendMessageAsync(new("d")));
        });
        await Holds(first, "c");
        await Holds(second);
    }

    public async Task AHundredMessagesAtMost() // SB-TX-3
    {
        var queue = await Queue();
        await RollBack(async () =>
        {
            await Send(queue, Numbers(100));
            await Fails(QuotaExceeded, () => Send(queue, "one more"));
        });
        await Holds(queue);
    }

    public async Task OnePartitionOnly() // SB-PART-7
    {
        var queue = await Queue(q => q.EnablePartitioning = true);
        await RollBack(async () =>
        {
            await Send(queue, new ServiceBusMessage { PartitionKey = "1" });
            await Throws<InvalidOperationException>(() => Send(queue, new ServiceBusMessage { PartitionKey = "2" }));
        });
        await Holds(queue);
    }

    public async Task SettlementsInOnePartitionOnly() // SB-PART-9
    {
        var queue = await Queue(q => q.EnablePartitioning = true);
        await Send(queue, new ServiceBusMessage { PartitionKey = "1" });
        await Send(queue, new ServiceBusMessage { PartitionKey = "2" });
        var receiver = Client.CreateReceiver(queue);
        var (first, second) = (await receiver.ReceiveMessageAsync(), await receiver.ReceiveMessageAsync());
        await RollBack(async () =>
        {
            await receiver.CompleteMessageAsync(first);
            await Throws<InvalidOperationException>(() => receiver.CompleteMessageAsync(second));
        });
        await receiver.CompleteMessageAsync(first);
        await receiver.CompleteMessageAsync(second);
        await Holds(queue);
    }

    public async Task ALockThatEndsBeforeTheCommitFailsIt() // SB-TX-1
    {
        var queue = await Queue(q => q.LockDuration = ShortestLock);
        await Send(queue, "in");
        var receiver = Client.CreateReceiver(queue);
        var message = await Next(receiver);
        await Throws<TransactionException>(() => Commit(async () =>
        {
            await receiver.CompleteMessageAsync(message);
            await Send(queue, "out");
            await WaitPast(message.LockedUntil);
        }));
        await Holds(queue, "in");
    }

    public async Task CrossEntityFromAQueueOrASubscription() // SB-TX-5
    {
        var (inQueue, inTopic) = (await Queue(), await Topic("s"));
        foreach (var (entrance, source) in new[] { (inQueue, inQueue), (inTopic, Subscription(inTopic, "s")) })
        {
            var (queue, topic, client) = (await Queue(), await Topic("s"), CrossEntity());
            await Send(entrance, "in");
            var receiver = client.CreateReceiver(source);
            var message = await Next(receiver);
            async Task Work()
            {
                await receiver.CompleteMessageAsync(message);
                await client.CreateSender(queue).SendMessageAsync(new("a"));
                await client.CreateSender(topic).SendMessageAsync(new("b"));
            }
            await RollBack(Work);
            await Holds(queue);
            await Commit(Work);
            await Holds(source);
            await Holds(queue, "a");
            await Holds(Subscription(topic, "s"), "b");
        }
    }

    public async Task CrossEntitySchedule() // SB-TX-1, SB-TX-5
    {
        var (source, destination, client) = (await Queue(), await Queue(), CrossEntity());
        await Send(source, "in");
        var receiver = client.CreateReceiver(source);
        var message = await Next(receiver);
        await Commit(async () =>
        {
            await receiver.CompleteMessageAsync(message);
            await client.CreateSender(destination).SendMessageAsync(new("later") { ScheduledEnqueueTime = Now.AddHours(1) });
            await client.CreateSender(source).ScheduleMessageAsync(new("retry"), Now.AddHours(1));
        });
        await Holds(source, "retry");
        Equal(ServiceBusMessageState.Scheduled, (await Peek(destination)).Single().State);
    }

    public async Task CrossEntityWithPartitionsAndSessions() // SB-TX-5, SB-PART-7
    {
        foreach (var session in new[] { null, "key" })
        {
            void Options(CreateQueueOptions q) => (q.EnablePartitioning, q.RequiresSession) = (true, session != null);
            var (source, destination, client) = (await Queue(Options), await Queue(Options), CrossEntity());
            var message = new ServiceBusMessage("m") { SessionId = session, TransactionPartitionKey = "key" };
            await Send(source, message);
            var receiver = session is null ? client.CreateReceiver(source) : await client.AcceptNextSessionAsync(source);
            var received = await Next(receiver);
            await Commit(async () =>
            {
                await receiver.CompleteMessageAsync(received);
                await client.CreateSender(destination).SendMessageAsync(message);
            });
            await Holds(source);
            await Holds(destination, "m");
        }
    }

    public async Task CrossEntityReceivesOnlyFromTheFirstEntity() // SB-TX-6
    {
        var (first, second, client) = (await Queue(), await Queue(), CrossEntity());
        await Commit(async () =>
        {
            await client.CreateSender(first).SendMessageAsync(new("a"));
            await client.CreateSender(second).SendMessageAsync(new("b"));
        });
        await Throws<InvalidOperationException>(() => Next(client.CreateReceiver(second)));
        var receiver = client.CreateReceiver(first);
        var message = await Next(receiver);
        await Commit(async () =>
        {
            await receiver.CompleteMessageAsync(message);
            await client.CreateSender(second).SendMessageAsync(new("c"));
        });
        await Holds(first);
        await Holds(second, "b", "c");
    }
}

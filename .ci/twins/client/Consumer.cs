class Consumer(Run run, ConsumerPlan plan)
{
    class HandlerFailedException : Exception;

    // The two kinds of processor have the same calls, but no type in common.
    record Settlements(Func<Task> Complete, Func<Task> DeadLetter);

    public async Task<IAsyncDisposable> StartAsync()
    {
        var client = plan.Retry.Connect(run.ConnectionString);
        // This sends nothing. It opens the connection early, and tells serve the TryTimeout, for which a lost delivery holds up its link.
        (await client.CreateSender(plan.From).CreateMessageBatchAsync()).Dispose();
        await run.WaitUntilAsync(plan.Start);
        return plan.Sessions is null ? await StartProcessorAsync(client) : await StartSessionProcessorAsync(client, plan.Sessions);
    }

    ServiceBusReceiveMode Mode => plan.ReceiveAndDelete ? ServiceBusReceiveMode.ReceiveAndDelete : ServiceBusReceiveMode.PeekLock;

    async Task<IAsyncDisposable> StartProcessorAsync(ServiceBusClient client)
    {
        var processor = client.CreateProcessor(plan.From, new ServiceBusProcessorOptions
        {
            ReceiveMode = Mode,
            MaxConcurrentCalls = plan.Concurrency,
            PrefetchCount = plan.PrefetchCount,
            MaxAutoLockRenewalDuration = TimeSpan.FromSeconds(plan.MaxAutoLockRenewalDuration),
            AutoCompleteMessages = plan.AutoCompleteMessages,
        });
        processor.ProcessMessageAsync += e =>
            HandleAsync(e.Message, new(() => e.CompleteMessageAsync(e.Message), () => e.DeadLetterMessageAsync(e.Message)));
        processor.ProcessErrorAsync += OnErrorAsync;
        await processor.StartProcessingAsync();
        return processor;
    }

    async Task<IAsyncDisposable> StartSessionProcessorAsync(ServiceBusClient client, SessionPlan sessions)
    {
        var options = new ServiceBusSessionProcessorOptions
        {
            ReceiveMode = Mode,
            MaxConcurrentSessions = plan.Concurrency,
            MaxConcurrentCallsPerSession = sessions.MaxConcurrentCalls,
            SessionIdleTimeout = TimeSpan.FromSeconds(sessions.IdleTimeout),
            PrefetchCount = plan.PrefetchCount,
            MaxAutoLockRenewalDuration = TimeSpan.FromSeconds(plan.MaxAutoLockRenewalDuration),
            AutoCompleteMessages = plan.AutoCompleteMessages,
        };
        foreach (var id in sessions.Ids ?? [])
        {
            options.SessionIds.Add(id);
        }
        var processor = client.CreateSessionProcessor(plan.From, options);
        processor.ProcessMessageAsync += e =>
            HandleAsync(e.Message, new(() => e.CompleteMessageAsync(e.Message), () => e.DeadLetterMessageAsync(e.Message)));
        processor.ProcessErrorAsync += OnErrorAsync;
        await processor.StartProcessingAsync();
        return processor;
    }

    // Like a scenario's handler, it does not watch its cancellation token.
    async Task HandleAsync(ServiceBusReceivedMessage message, Settlements settle)
    {
        var steps = plan.Steps[message.MessageId];
        var step = steps[Math.Clamp(message.DeliveryCount, 1, steps.Length) - 1];
        run.Report("run", message.MessageId, message.DeliveryCount);
        await Task.Delay(TimeSpan.FromSeconds(step.Work));
        run.Report("run-end", message.MessageId, message.DeliveryCount, step.Then);
        switch (step.Then)
        {
            case "fail":
                throw new HandlerFailedException();
            case "dead-letter":
                await settle.DeadLetter();
                break;
            case "complete" when !plan.AutoCompleteMessages && !plan.ReceiveAndDelete:
                await settle.Complete();
                break;
        }
    }

    Task OnErrorAsync(ProcessErrorEventArgs e)
    {
        var reason = (e.Exception as ServiceBusException)?.Reason;
        var settling = e.ErrorSource is ServiceBusErrorSource.Complete or ServiceBusErrorSource.Abandon
            or ServiceBusErrorSource.ProcessMessageCallback;
        var lockLost = reason is ServiceBusFailureReason.MessageLockLost or ServiceBusFailureReason.SessionLockLost;
        var detail = $"{e.ErrorSource}: {reason?.ToString() ?? e.Exception.GetType().Name}";
        run.Report(settling && lockLost ? "lock-lost" : "error", detail: detail);
        return Task.CompletedTask;
    }
}

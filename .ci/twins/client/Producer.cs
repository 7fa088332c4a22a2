class Producer(Run run, ProducerPlan plan)
{
    public async Task SendAllAsync()
    {
        await using var client = plan.Retry.Connect(run.ConnectionString);
        var sender = client.CreateSender(plan.To);
        (await sender.CreateMessageBatchAsync()).Dispose(); // This opens the link early, and sends nothing.
        using var freeSends = new SemaphoreSlim(plan.MaxConcurrentSends == 0 ? int.MaxValue : plan.MaxConcurrentSends);
        List<Task> sends = [];
        foreach (var batch in plan.Offers.GroupBy(offer => offer.At).SelectMany(due => due.Chunk(plan.BatchSize)))
        {
            await run.WaitUntilAsync(batch[0].At);
            await freeSends.WaitAsync();
            sends.Add(SendAsync(sender, batch, freeSends));
        }
        await Task.WhenAll(sends);
    }

    async Task SendAsync(ServiceBusSender sender, Offer[] batch, SemaphoreSlim freeSends)
    {
        var (kind, detail) = ("acknowledge", "");
        var messages = batch.Select(offer => new ServiceBusMessage { MessageId = offer.Id, SessionId = offer.Session });
        try
        {
            await sender.SendMessagesAsync(messages);
        }
        catch (ServiceBusException error)
        {
            (kind, detail) = ("send-fail", error.Reason.ToString());
        }
        freeSends.Release();
        foreach (var offer in batch)
        {
            run.Report(kind, offer.Id, detail: detail);
        }
    }
}

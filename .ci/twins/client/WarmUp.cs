using System.Text.Json;

// The first call of each kind is compiled as it runs, which can take a second. So each is made once before time 0.
static class WarmUp
{
    // The namespace has the queues plain and sessions.
    public static async Task RunAsync(string connectionString)
    {
        var retry = new RetryPlan(false, 3, 0.8, 60, 60);
        Dictionary<string, Step[]> steps = new() { ["m"] = [new(0, "fail"), new(0, "complete")] };
        var plain = new ConsumerPlan("plain", retry, 0, false, 1, 0, 300, true, null, steps);
        var plan = new Plan("warm-up", connectionString, DateTimeOffset.UtcNow,
            [new("plain", retry, 1, 0, [new(0, "m", null)]), new("sessions", retry, 1, 0, [new(0, "m", "s")])],
            [plain, plain with { From = "sessions", Sessions = new(60, 1, null) }]);
        plan = JsonSerializer.Deserialize<Plan>(JsonSerializer.Serialize(plan), Run.Json)!;

        var run = new Run(plan, TextWriter.Null);
        await using var client = retry.Connect(connectionString);
        foreach (var (producer, consumer) in plan.Producers.Zip(plan.Consumers))
        {
            await new Producer(run, producer).SendAllAsync();
            await using var processor = await new Consumer(run, consumer).StartAsync();
            await using var receiver = client.CreateReceiver(consumer.From);
            while (await receiver.PeekMessageAsync(fromSequenceNumber: 0) is not null)
            {
                await Task.Delay(50);
            }
        }
    }
}

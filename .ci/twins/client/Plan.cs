// What the harness makes of a scenario: see plan.go. Durations are seconds.

record Plan(string Twin, string ConnectionString, DateTimeOffset Zero, ProducerPlan[] Producers, ConsumerPlan[] Consumers);

record RetryPlan(bool Fixed, int MaxRetries, double Delay, double MaxDelay, double TryTimeout)
{
    public ServiceBusClient Connect(string connectionString) => new(connectionString, new ServiceBusClientOptions
    {
        RetryOptions = new()
        {
            Mode = Fixed ? ServiceBusRetryMode.Fixed : ServiceBusRetryMode.Exponential,
            MaxRetries = MaxRetries,
            Delay = TimeSpan.FromSeconds(Delay),
            MaxDelay = TimeSpan.FromSeconds(MaxDelay),
            TryTimeout = TimeSpan.FromSeconds(TryTimeout),
        },
    });
}

record ProducerPlan(string To, RetryPlan Retry, int BatchSize, int MaxConcurrentSends, Offer[] Offers);

record Offer(double At, string Id, string? Session);

record ConsumerPlan(
    string From, RetryPlan Retry, double Start, bool ReceiveAndDelete, int Concurrency, int PrefetchCount,
    double MaxAutoLockRenewalDuration, bool AutoCompleteMessages, SessionPlan? Sessions, Dictionary<string, Step[]> Steps);

record SessionPlan(double IdleTimeout, int MaxConcurrentCalls, string[]? Ids);

// What the handler does with one delivery of one message.
record Step(double Work, string Then);

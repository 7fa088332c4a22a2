// Plays the producers and consumers of scenarios with Microsoft's library, and holds no rule of its own.
// It warms up, and prints "ready". Then it starts each plan that it reads, and prints what its code sees, until its input ends.
using System.Text.Json;

ThreadPool.SetMinThreads(32, 32); // Otherwise compiling a call for one twin holds up all the others.
await WarmUp.RunAsync(args[0]);
Console.WriteLine("ready");
while (Console.ReadLine() is string line)
{
    var plan = JsonSerializer.Deserialize<Plan>(line, Run.Json)!;
    ThreadPool.QueueUserWorkItem(async _ => // An exception here ends the process, and so fails the check.
    {
        var run = new Run(plan, Console.Out);
        await Task.WhenAll([
            .. plan.Producers.Select(producer => new Producer(run, producer).SendAllAsync()),
            .. plan.Consumers.Select(consumer => new Consumer(run, consumer).StartAsync()),
        ]);
    });
}

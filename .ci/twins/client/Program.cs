// Plays a scenario's producers and consumers with Microsoft's library, and holds no rule of its own.
// It warms up, prints "ready", and reads a plan. Then it prints what its code sees, until its input ends.
using System.Text.Json;

await WarmUp.RunAsync(args[0]);
Console.WriteLine("ready");
if (Console.ReadLine() is not string line)
{
    return;
}
var plan = JsonSerializer.Deserialize<Plan>(line, Run.Json)!;
var run = new Run(plan, Console.Out);
List<Task> tasks =
[
    .. plan.Producers.Select(producer => new Producer(run, producer).SendAllAsync()),
    .. plan.Consumers.Select(consumer => new Consumer(run, consumer).StartAsync()),
    run.WatchForStallsAsync(),
];
var inputEnds = Task.Factory.StartNew(Console.ReadLine, TaskCreationOptions.LongRunning);
while (!inputEnds.IsCompleted)
{
    var ended = await Task.WhenAny([inputEnds, .. tasks]);
    await ended; // An exception ends the process, and so fails the twin.
    tasks.Remove(ended);
}

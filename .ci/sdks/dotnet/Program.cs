// Runs tests against simulate serve: Checks.dll SERVER [PATTERN]. NuGet may be out of reach, so there is no test framework.
// A test is a public method of a subclass of Fixture. Each has an instance of its own.
using System.Reflection;
using System.Text.RegularExpressions;

var server = Enum.Parse<Server>(args[0], ignoreCase: true);
var tests =
    from type in Assembly.GetExecutingAssembly().GetTypes()
    where type.IsSubclassOf(typeof(Fixture)) && (type.GetCustomAttribute<NeedsAttribute>()?.Server ?? Server.Standard) == server
    from method in type.GetMethods(BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly)
    where method.GetBaseDefinition() == method && Regex.IsMatch($"{type.Name}.{method.Name}", args.ElementAtOrDefault(1) ?? "")
    select method;

// The tests mostly wait, so many run at once. Those of throttling would spend each other's credits,
// and a fault reaches every client.
var options = new ParallelOptions { MaxDegreeOfParallelism = server is Server.Throttled or Server.Faulty ? 1 : 8 };
await Parallel.ForEachAsync(tests, options, async (test, cancel) =>
{
    var name = $"{test.DeclaringType!.Name}.{test.Name}";
    try
    {
        await Run(test).WaitAsync(TimeSpan.FromSeconds(45), cancel);
        Console.WriteLine($"PASS {name}");
    }
    catch (Exception e)
    {
        var ourFrames = (e.StackTrace ?? "").Split('\n').Where(frame => frame.Contains(".cs:line") && !frame.Contains("Program.cs"));
        Console.WriteLine($"FAIL {name}: {e.GetType().Name}: {e.Message}\n{string.Join('\n', ourFrames)}");
    }
});

static async Task Run(MethodInfo test)
{
    await using var fixture = (Fixture)Activator.CreateInstance(test.DeclaringType!)!;
    await fixture.Begin();
    await (Task)test.Invoke(fixture, null)!;
}

/// <summary>How the check has started the server. Only Throttled and Faulty have Azure's limits on the rate of calls.</summary>
enum Server { Standard, Premium, Throttled, Faulty }

[AttributeUsage(AttributeTargets.Class)]
class NeedsAttribute(Server server) : Attribute
{
    public Server Server => server;
}

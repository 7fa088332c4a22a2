using System.Text.Json;

// The clock of one run, and the reports to the harness.
class Run(Plan plan, TextWriter output)
{
    public static readonly JsonSerializerOptions Json = new() { RespectRequiredConstructorParameters = true };

    public string ConnectionString => plan.ConnectionString;

    double Now => (DateTimeOffset.UtcNow - plan.Zero).TotalSeconds;

    public Task WaitUntilAsync(double at) => Task.Delay(TimeSpan.FromSeconds(Math.Max(at - Now, 0)));

    public void Report(string kind, string message = "", int delivery = 0, string detail = "", double span = 0) =>
        output.WriteLine(JsonSerializer.Serialize(new { At = Now, kind, message, delivery, detail, span }));

    // Tells the harness when the machine has kept this process waiting.
    public async Task WatchForStallsAsync()
    {
        const double step = 0.1;
        for (var due = Now; ; due = Now + step)
        {
            await WaitUntilAsync(due);
            if (Now - due > step)
            {
                Report("stall", span: Now - due);
            }
        }
    }
}

using System.Text.Json;

// The clock of one run, and the reports to the harness.
class Run(Plan plan, TextWriter output)
{
    public static readonly JsonSerializerOptions Json = new() { RespectRequiredConstructorParameters = true };

    public string ConnectionString => plan.ConnectionString;

    double Now => (DateTimeOffset.UtcNow - plan.Zero).TotalSeconds;

    public Task WaitUntilAsync(double at) => Task.Delay(TimeSpan.FromSeconds(Math.Max(at - Now, 0)));

    public void Report(string kind, string message = "", int delivery = 0, string detail = "") =>
        output.WriteLine(JsonSerializer.Serialize(new { plan.Twin, At = Now, kind, message, delivery, detail }));
}

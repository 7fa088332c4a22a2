// This keeps both cores busy, so it runs on the server whose other tests do not depend on time.
[Needs(Server.Premium)]
class Refusals : Fixture
{
    // The library loses about 1 outcome in 17,000 if the same disposition settles the send.
    public async Task AFastRefusalIsNeverASuccess()
    {
        var queue = await SessionQueue();
        await Task.WhenAll(Enumerable.Range(0, 8).Select(_ => Connect().CreateSender(queue)).Select(async sender =>
        {
            for (var i = 0; i < 5000; i++) await Throws<InvalidOperationException>(() => sender.SendMessageAsync(new("no session")));
        }));
    }
}

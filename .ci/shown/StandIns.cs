// Two libraries are only on NuGet, which the checks do not use. These declarations stand in for the parts that samples use.
// They follow the signatures in Azure/azure-functions-dotnet-worker and Azure/azure-sdk-for-net. Read those before you add one.

#pragma warning disable CS9113 // Nothing reads the parameters.

namespace Microsoft.Azure.Functions.Worker
{
    [AttributeUsage(AttributeTargets.Method)]
    public class FunctionAttribute(string name) : Attribute;

    [AttributeUsage(AttributeTargets.Parameter)]
    public class ServiceBusTriggerAttribute(string queueName) : Attribute
    {
        public string? Connection { get; set; }
        public bool AutoCompleteMessages { get; set; }
        public bool IsSessionsEnabled { get; set; }
    }

    [AttributeUsage(AttributeTargets.Parameter)]
    public class QueueTriggerAttribute(string queueName) : Attribute
    {
        public string? Connection { get; set; }
    }

    [AttributeUsage(AttributeTargets.Method | AttributeTargets.Property)]
    public class ServiceBusOutputAttribute(string queueOrTopicName) : Attribute
    {
        public string? Connection { get; set; }
    }

    [AttributeUsage(AttributeTargets.Method | AttributeTargets.Property)]
    public class QueueOutputAttribute(string queueName) : Attribute
    {
        public string? Connection { get; set; }
    }

    public abstract class ServiceBusMessageActions
    {
        public abstract Task CompleteMessageAsync(ServiceBusReceivedMessage message);
        public abstract Task DeadLetterMessageAsync(ServiceBusReceivedMessage message);
    }
}

namespace Azure.Messaging.EventGrid
{
    public class EventGridPublisherClient(Uri endpoint, TokenCredential credential)
    {
        public Task<Response> SendEventAsync(CloudEvent cloudEvent) => throw new NotSupportedException();
    }
}

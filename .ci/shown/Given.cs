// What a piece of C# may use without declaring it. csharp.py puts each sample in a class that derives from Given.
using System.Net.Http.Json;
using System.Text.Json;
using System.Transactions;
using Azure.Core;
using Azure.Identity;
using Azure.Messaging;
using Azure.Messaging.EventGrid;
using Azure.Messaging.ServiceBus;
using Azure.Messaging.ServiceBus.Administration;
using Azure.Storage.Blobs;
using Azure.Storage.Queues;
using Azure.Storage.Queues.Models;
using Microsoft.Azure.Functions.Worker;

// Nothing is run, so no field gets a value.
#pragma warning disable CS0649, CS8618

abstract class Given
{
    protected string connectionString, host, endpoint, json, price;
    protected string[] rows;
    protected long sequenceNumber;
    protected TokenCredential credential;
    protected TransactionScope scope;

    protected ServiceBusClient client;
    protected ServiceBusAdministrationClient admin;
    protected ServiceBusSender sender, shipping;
    protected ServiceBusReceiver receiver;
    protected ServiceBusReceivedMessage message, request, order;
    protected IReadOnlyList<ServiceBusReceivedMessage> messages;
    protected ServiceBusMessage invoice;
    protected ServiceBusMessage[] orders;

    protected QueueClient queue, poisonQueue;
    protected QueueMessage job;
    protected SendReceipt sent;
    protected BlobContainerClient container;

    // The learner's own code.
    protected record Order;
    protected abstract Task ChargeAsync(BinaryData body, string idempotencyKey);
    protected abstract void Handle(BinaryData body);
    protected abstract Task HandleAsync(ServiceBusReceivedMessage message);
    protected abstract bool IsValid(ServiceBusReceivedMessage message);
    protected abstract Task LogAsync(Exception exception);
    protected void MakeInvoice(string job) { } // One sample has a function of this name.
    protected abstract string MakeLabel(string order);
    protected abstract void MakePages(int first, int last);
    protected abstract string MakePdf(string job);
    protected abstract Order ParseXml(BinaryData body);
    protected abstract void PrintLabel(ServiceBusReceivedMessage message);
    protected abstract void Publish(QueueMessage job);
    protected abstract void Resize(QueueMessage job);
    protected abstract void Save(string order);
}

version: 1
topic: sdk
exams: [az-204, ai-200]
questions:
  - id: first-queue-commands
    rules: [SB-TOP-1]
    sources: [/azure/service-bus-messaging/service-bus-quickstart-cli]
    prompt: >-
      You have signed in to Azure, and have created nothing yet. You need to create a Service Bus queue for returned goods.
      Which three commands should you run, and in which order?
    steps:
      - right: "`az group create`"
        why: A namespace must be in a resource group.
      - right: "`az servicebus namespace create`"
        why: The namespace has the address and the tier, and holds the queues.
      - right: "`az servicebus queue create`"
        why: This command names the namespace, so the namespace must exist.
      - wrong: "`az storage account create`"
        why: A storage account holds Storage queues. Service Bus does not need one.
      - wrong: "`az storage queue create`"
        why: That creates a Storage queue, which belongs to the other service.

  - id: address-for-the-client
    rules: [SB-NAME-1, SB-SDK-1, SQ-ACC-1]
    sources: [/azure/service-bus-messaging/service-bus-dotnet-get-started-with-queues]
    prompt: >-
      The resource group `retail` has the Service Bus namespace `fabrikam`, which has the queue `returns`. You need to send
      messages to that queue. Which address should you give to `ServiceBusClient`?
    options:
      - wrong: "`returns.servicebus.windows.net`"
        why: A client connects to a namespace. You name the queue later, when you create a sender.
      - wrong: "`retail.servicebus.windows.net`"
        why: A resource group is only a folder. It has no address for messages.
      - right: "`fabrikam.servicebus.windows.net`"
        why: The address starts with the name of the namespace. One client serves all the queues in it.
      - wrong: "`fabrikam.queue.core.windows.net`"
        why: That is the form of address for the queues of a storage account.

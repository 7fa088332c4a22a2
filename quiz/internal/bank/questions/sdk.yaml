version: 1
topic: sdk
exams: [az-204]
sources: [/dotnet/api/overview/azure/messaging.servicebus-readme]
questions:
  - id: class-for-one-storage-queue
    lesson: storage-queues
    check: queue-client
    traps: [25]
    rules: [SQ-NET-1, SQ-NET-2, SQ-NET-3]
    sources: [/dotnet/api/azure.storage.queues.queueclient]
    prompt: |-
      You develop a .NET app that uses Azure Queue Storage.

      You need to create the queue `thumbnails` if it does not exist, and then add messages to it.

      Which class should you use for both tasks?
    options:
      - {right: "`QueueClient`", why: "It represents one Storage queue, and works with both the queue and its messages."}
      - {wrong: "`QueueServiceClient`", why: "It represents the account. It can create a queue, but has no methods for messages."}
      - {wrong: "`ServiceBusSender`", why: "It sends to Service Bus, which is a different service."}
      - {wrong: "`QueueMessage`", why: "It holds one received message, and makes no calls."}
    explanation: >-
      `QueueClient` works with a queue and with its messages. Be careful in the knowledge check of Microsoft's Learn
      module. It accepts the answer about working with queues, and marks the answer about the messages in one queue as
      wrong.

  - id: what-queue-client-cannot-do
    lesson: storage-queues
    check: queue-client
    traps: [23, 25]
    rules: [SQ-NET-2, SQ-NET-3, SQ-NET-4, SQ-DQ-2]
    sources: [/dotnet/api/azure.storage.queues.queueclient]
    prompt: You have a `QueueClient` from the package `Azure.Storage.Queues`. Which task can you do with one of its methods?
    options:
      - wrong: Dead-lettering a received message
        why: Storage queues have no dead-letter queue.
      - wrong: Listing all the queues of the account
        why: That is a method of `QueueServiceClient`.
      - wrong: Sending to a Service Bus queue
        why: A retired Service Bus library had a class with the same name, but this class is for Storage only.
      - right: Changing a received message's text
        why: That is `UpdateMessage`. The class also creates its queue, and sends, peeks, receives and deletes.
    explanation: >-
      Microsoft's Learn module asks what `QueueClient` is for. Its knowledge check marks the answer about messages as
      wrong, although the class does handle messages. In that check, choose the answer about working with queues.

  - id: class-for-each-task
    lesson: filters
    traps: [25]
    rules: [SB-SDK-2, SB-SDK-3, SB-SDK-4, SB-SDK-7]
    prompt: |-
      You use the package `Azure.Messaging.ServiceBus`.

      You need to choose a class for each of four tasks.

      Which class should you use for each?
    pairs:
      - item: Publish a message to a topic
        right: "`ServiceBusSender`"
        why: One class sends to both queues and topics.
      - item: Receive a message when your code asks for one
        right: "`ServiceBusReceiver`"
        why: It receives, peeks and settles when your code calls it.
      - item: Call a handler for each message, renewing its lock
        right: "`ServiceBusProcessor`"
        why: It runs the receive loop for you.
      - item: Create a subscription
        right: "`ServiceBusAdministrationClient`"
        why: A separate client creates and manages queues, topics and subscriptions.
      - wrong: "`TopicClient`"
        why: That class belongs to a retired library.

  - id: csharp-processor-steps
    rules: [SB-SDK-1, SB-SDK-4]
    prompt: |-
      You develop a console app in C#.

      You need to handle a queue's messages with a `ServiceBusProcessor`, until the user presses a key.

      Which five steps should the app do, in order?
    steps:
      - right: Create a `ServiceBusClient`
        why: It owns the connection, and creates everything else.
      - right: Call `CreateProcessor`
        why: This names the queue and sets the options.
      - right: Add handlers to `ProcessMessageAsync` and `ProcessErrorAsync`
        why: The processor will not start without both.
      - right: Call `StartProcessingAsync`
        why: It returns immediately, and the handlers run in the background.
      - right: Call `StopProcessingAsync`
        why: It stops receiving, and waits for the handlers that are running.
      - wrong: Call `ReceiveMessagesAsync` in a loop
        why: That is how a receiver is used. A processor has its own loop.

  - id: csharp-client-per-request
    rules: [SB-SDK-1]
    sources: [/azure/service-bus-messaging/service-bus-performance-improvements]
    prompt: |-
      A busy web API runs this code for every request, and spends most of its time connecting.

      You need to reduce that time.

      What should you do?
    language: csharp
    code: |
      await using var client = new ServiceBusClient(host, credential);
      await using var sender = client.CreateSender("orders");
      await sender.SendMessageAsync(new ServiceBusMessage(json));
    options:
      - wrong: Keep a client for each request, but never dispose of it.
        why: Each request would still connect, and the number of open connections would keep growing.
      - wrong: Put the message in a list, and send the list.
        why: That is a batch of one message. It saves nothing, and the connection is still opened each time.
      - right: Share one client and one sender among all requests.
        why: A client owns a connection, which is slow to open. Both classes are safe to use from many threads.
      - wrong: Switch the client's transport to WebSockets.
        why: That helps with firewalls, and adds a step to each connection.

  - id: csharp-processor-defaults
    lesson: locks
    rules: [SB-PROC-1, SB-PROC-2, SB-PROC-3]
    sources: [/dotnet/api/azure.messaging.servicebus.servicebusprocessoroptions]
    prompt: >-
      A `ServiceBusProcessor` reads a queue whose lock duration is one minute. Its handler takes a second, and never
      settles a message. In each case, what happens to a message after its first delivery?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 1m}}
      producers: {api: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, work: 1s, handle: [{then: ignore}]}}
      until: 90s
    pairs:
      - item: Default options, and the handler returns
        right: The message is removed
        why: "`AutoCompleteMessages` is true by default."
        if: {runs: 1, completed: 1}
      - item: Default options, and the handler throws an exception
        right: It is available again immediately
        why: The processor abandons the message.
        set: {consumers.worker.handle: [{when: sys.DeliveryCount = 1, then: fail}]}
        if: {runs: 2, lastRunEnd: "< 5s"}
      - item: "`AutoCompleteMessages` is false, and the handler returns"
        right: It is available again when the lock expires
        why: Nothing settles the message, so its lock expires.
        set: {consumers.worker.autoCompleteMessages: false}
        if: {runs: 2, lastRunEnd: "> 1m"}
      - item: "`AutoCompleteMessages` is false, and the handler throws an exception"
        right: It is available again immediately
        why: The processor abandons the message after an exception, even when that option is false.
        set: {consumers.worker.autoCompleteMessages: false, consumers.worker.handle: [{when: sys.DeliveryCount = 1, then: fail}]}
        if: {runs: 2, lastRunEnd: "< 5s"}
      - wrong: It is dead-lettered
        why: That happens only if your code asks for it, or at the maximum delivery count.
        if: {deadLettered: 1}

  - id: csharp-one-call-at-a-time
    rules: [SB-PROC-1, SB-PROC-2]
    sources: [/dotnet/api/azure.messaging.servicebus.servicebusprocessoroptions]
    prompt: >-
      A queue holds 20 messages. One `ServiceBusProcessor` with default options handles them, and its handler awaits a
      web call for 3 seconds. About how long does it take to empty the queue?
    scenario:
      queues: {jobs: {}}
      producers: {api: {to: jobs, count: 20}}
      consumers: {worker: {from: jobs, work: 3s}}
    options:
      - right: 60 seconds
        why: "`MaxConcurrentCalls` is 1 by default, so the messages are handled one after another."
        if: {lastRunEnd: [">= 60s", "< 63s"]}
      - wrong: 3 seconds
        why: An asynchronous handler does not make the processor receive more messages.
        if: {lastRunEnd: "< 5s"}
      - wrong: 6 seconds
        why: That would need 16 calls at a time, which is the default of the Functions trigger on one core.
        if: {lastRunEnd: [">= 6s", "< 8s"]}
      - wrong: 9 seconds
        why: That would need 8 at a time, which is the session processor's default number of sessions.
        if: {lastRunEnd: [">= 9s", "< 11s"]}

  - id: csharp-storage-worker
    lesson: storage-queues
    traps: [22, 25]
    rules: [SQ-NET-3, SQ-NET-4, SQ-PEEK-2]
    sources: [/azure/storage/queues/storage-quickstart-queues-dotnet]
    prompt: |-
      `queue` is a Storage `QueueClient`.

      You need to handle each message, and then remove it.

      How should you complete the code?
    language: csharp
    code: |
      var batch = await queue.[[1]](maxMessages: 10);
      foreach (var message in batch.Value)
      {
          Handle(message.Body);
          await queue.[[2]](message.MessageId, message.[[3]]);
      }
    blanks:
      - - {right: ReceiveMessagesAsync, why: "It hides the messages, and gives each a pop receipt."}
        - {wrong: PeekMessagesAsync, why: "A peeked message has no pop receipt, so it cannot be deleted."}
        - {wrong: GetMessagesAsync, why: That was the name in the retired library.}
      - - {wrong: CompleteMessageAsync, why: Completing belongs to Service Bus.}
        - {right: DeleteMessageAsync, why: Only a delete removes a handled message.}
        - {wrong: ClearMessagesAsync, why: That removes every message in the queue.}
      - - {wrong: LockToken, why: Lock tokens belong to Service Bus.}
        - {wrong: InsertedOn, why: That is the time when the message was added.}
        - {right: PopReceipt, why: It shows that you were the last to receive the message.}

  - id: python-publish-result
    lesson: filters
    exams: [az-204, ai-200]
    rules: [SB-SEND-1, SB-MSG-1, SB-TOP-2]
    sources: [/python/api/overview/azure/servicebus-readme]
    prompt: |-
      You need to send a message to the topic `results`, so that subscriptions can filter on the name of the model.

      How should you complete the code?
    language: python
    code: |
      message = ServiceBusMessage(
          json.dumps(result),
          content_type="application/json",
          [[1]]={"model": "summarizer"})
      with client.[[2]]("results") as sender:
          sender.[[3]](message)
    blanks:
      - - {right: application_properties, why: "These are your own keys and values, which filters can test."}
        - {wrong: subject, why: "That is a single string, not a set of named values."}
        - {wrong: metadata, why: "Storage queues and blobs have metadata, but Service Bus messages do not."}
      - - {wrong: get_subscription_sender, why: "There is no such method, because you cannot send to a subscription."}
        - {right: get_topic_sender, why: "You send to the topic, and the broker makes the copies."}
        - {wrong: get_subscription_receiver, why: That reads from a subscription.}
      - - {wrong: send_message, why: That is the method of Storage's `QueueClient`.}
        - {wrong: publish_messages, why: The sender has no such method.}
        - {right: send_messages, why: "It takes one message, a list or a batch."}

  - id: python-settle-each-way
    lesson: locks
    exams: [az-204, ai-200]
    rules: [SB-LOCK-3, SB-LOCK-4, SB-LOCK-5]
    sources: [/python/api/overview/azure/servicebus-readme]
    prompt: >-
      You need to keep an invalid request for inspection, with no retry, and retry a request that timed out. How should
      you complete the code?
    language: python
    code: |
      for message in receiver:
          try:
              infer(json.loads(str(message)))
          except json.JSONDecodeError:
              receiver.[[1]](message)
          except TimeoutError:
              receiver.[[2]](message)
          else:
              receiver.[[3]](message)
    blanks:
      - - {wrong: abandon_message, why: It would be delivered again until it reached the maximum delivery count.}
        - {right: dead_letter_message, why: "No retry can succeed, and the dead-letter queue keeps it."}
        - {wrong: complete_message, why: "That deletes it, leaving nothing to inspect."}
      - - {wrong: defer_message, why: A normal receive would never return it.}
        - {wrong: dead_letter_message, why: The workers do not read the dead-letter queue.}
        - {right: abandon_message, why: "That releases the lock, so the request can be received again."}
      - - {right: complete_message, why: That removes the finished request.}
        - {wrong: delete_message, why: That is the method for a Storage queue message.}
        - {wrong: renew_message_lock, why: "That keeps it locked for longer, and then it is delivered again."}

  - id: python-connect-without-secret
    lesson: access-and-disasters
    exams: [az-204, ai-200]
    rules: [SB-NAME-1, SB-RBAC-3, SB-TOP-1]
    sources: [/python/api/overview/azure/servicebus-readme]
    prompt: |-
      An app has a managed identity.

      You need to read the subscription `audit` of the topic `results`, in the namespace `northdepot`, without storing a
      secret.

      How should you complete the code?
    language: python
    code: |
      client = ServiceBusClient(
          "northdepot.[[1]]", [[2]])
      receiver = client.[[3]]
    blanks:
      - - {right: servicebus.windows.net, why: The client takes the namespace's full host name.}
        - {wrong: queue.core.windows.net, why: That is the host of a Storage account's queues.}
        - {wrong: blob.core.windows.net, why: That is the host of a storage account's blobs.}
      - - {wrong: "AzureNamedKeyCredential(name, key)", why: A shared access key is a secret.}
        - {wrong: "ClientSecretCredential(tenant, app, key)", why: "That uses Microsoft Entra ID, but with a stored secret."}
        - {right: DefaultAzureCredential(), why: "In Azure, it finds and uses the managed identity."}
      - - {wrong: 'get_topic_receiver("results", "audit")', why: "There is no such method, because you cannot receive from a topic."}
        - {right: 'get_subscription_receiver("results", "audit")', why: A subscription is named by its topic and its own name.}
        - {wrong: 'get_queue_receiver("audit")', why: That looks for a queue named `audit`.}

  - id: port-from-retired-library
    lesson: payloads
    traps: [25]
    rules: [SB-SDK-2, SB-SDK-6, SB-SDK-8]
    prompt: |-
      You need to move code from `Microsoft.Azure.ServiceBus` to `Azure.Messaging.ServiceBus`.

      Which new name replaces each old name?
    pairs:
      - item: "`Message.Label`"
        right: "`Subject`"
        why: It is the same field under its AMQP name. SQL filters still call it `sys.Label`.
      - item: "`Message.UserProperties`"
        right: "`ApplicationProperties`"
        why: These are the keys and values that you define.
      - item: "`QueueClient`, used for sending"
        right: "`ServiceBusSender`"
        why: You get one from a `ServiceBusClient`.
      - wrong: "`QueueServiceClient`"
        why: That class represents a Storage account's queues.
      - wrong: "`ContentType`"
        why: That property has the same name in both libraries.

  - id: az-get-connection-string
    lesson: access-and-disasters
    exams: [az-204, ai-200]
    rules: [CLI-SB-2, SB-SAS-2]
    sources: [/azure/service-bus-messaging/service-bus-quickstart-cli]
    prompt: |-
      You have created a Service Bus namespace and a queue.

      You need to get a connection string for a test app.

      Which Azure CLI command should you run?
    options:
      - wrong: "`az servicebus namespace show`"
        why: That shows the settings and the address of the namespace, but no key.
      - wrong: "`az servicebus namespace authorization-rule list`"
        why: That lists the names and the rights of the rules, but not their keys.
      - right: "`az servicebus namespace authorization-rule keys list`"
        why: It shows the keys and connection strings of one rule. A new namespace has the rule `RootManageSharedAccessKey`.
      - wrong: "`az storage account show-connection-string`"
        why: That gives the connection string of a storage account, which cannot connect to Service Bus.

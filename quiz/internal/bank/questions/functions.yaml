version: 1
topic: functions
exams: [az-204, ai-200]
sources: [/azure/azure-functions/functions-bindings-service-bus-trigger]
questions:
  - id: csharp-function-queue-to-queue
    exams: [az-204]
    traps: [25]
    rules: [FN-BIND-2, FN-BIND-3]
    sources: [/azure/azure-functions/functions-bindings-service-bus-trigger, /azure/azure-functions/functions-bindings-storage-queue-output]
    prompt: |-
      You develop a C# function in the isolated worker model.

      You need to run it for each message in the Service Bus queue `orders`, and send its result to the Storage queue `labels`.

      How should you complete the code?
    language: csharp
    code: |
      [Function("MakeLabel")]
      [ [[1]]("labels", Connection = "Store") ]
      public string Run(
          [ [[2]]("orders", Connection = "Bus") ] string order)
          => MakeLabel(order);
    blanks:
      - - {wrong: ServiceBusOutput, why: "That sends to Service Bus, and `labels` is a Storage queue."}
        - {right: QueueOutput, why: This output binding sends the return value to a Storage queue.}
        - {wrong: QueueTrigger, why: A trigger starts a function. It does not send a message.}
      - - {right: ServiceBusTrigger, why: This trigger runs the function for each message in a Service Bus queue.}
        - {wrong: QueueTrigger, why: That trigger reads Storage queues only.}
        - {wrong: EventGridTrigger, why: That trigger receives events from Event Grid. It does not read a queue.}

  - id: python-function-on-subscription
    rules: [FN-BIND-4, FN-CONN-1, SB-TOP-1]
    prompt: |-
      A function app uses the Python v2 model. Its app setting `Bus` holds a Service Bus connection string.

      You need to run a function for each message in the subscription `audit` of the topic `results`.

      How should you complete the code?
    language: python
    code: |
      @app.[[1]](
          arg_name="message", topic_name="results",
          subscription_name="audit", connection=[[2]])
      def audit(message: func.ServiceBusMessage) -> None:
          save(message.get_body())
    blanks:
      - - {wrong: service_bus_queue_trigger, why: That trigger reads a queue. It does not take a topic and a subscription.}
        - {wrong: service_bus_topic_output, why: That is an output binding. It sends messages to a topic.}
        - {right: service_bus_topic_trigger, why: This trigger reads one subscription of a topic.}
      - - {wrong: 'os.environ["Bus"]', why: That gives the connection string. The trigger needs the name of the setting.}
        - {right: '"Bus"', why: "`connection` is the name of the app setting. The Functions host reads its value."}
        - {wrong: '"host.json"', why: That file has settings such as concurrency. It does not hold connections.}

  - id: python-function-storage-output
    rules: [FN-BIND-4, FN-BIND-5]
    sources: [/azure/azure-functions/functions-bindings-storage-queue-output]
    prompt: |-
      A function app uses the Python v2 model.

      You need to add the body of each HTTP request to the Storage queue `jobs`.

      How should you complete the code?
    language: python
    code: |
      @app.route(route="submit")
      @app.[[1]](arg_name="job", queue_name="jobs", connection="Store")
      def submit(req: func.HttpRequest, job: func.Out[str]) -> str:
          job.[[2]](req.get_body().decode())
          return "Accepted"
    blanks:
      - - {right: queue_output, why: This output binding sends a message to a Storage queue.}
        - {wrong: queue_trigger, why: "A function has exactly one trigger, and this one has an HTTP trigger."}
        - {wrong: service_bus_queue_output, why: "That sends to Service Bus, and `jobs` is a Storage queue."}
      - - {wrong: send_message, why: That is a method of `QueueClient`. An output binding does not give you a client.}
        - {right: set, why: The Functions host sends the value that you set.}
        - {wrong: get, why: That reads the value that was set. It sends nothing.}

  - id: function-connects-with-identity
    rules: [FN-CONN-1, FN-CONN-2]
    prompt: |-
      A function has a Service Bus trigger whose connection is named `Bus`. The app's managed identity has a role that lets it
      receive messages.

      You need to connect to the namespace `northdepot` without storing a secret.

      Which app setting should you add?
    options:
      - wrong: "`Bus`, with the connection string of the namespace"
        why: That connects, but a connection string with a shared access key is a secret.
      - right: "`Bus__fullyQualifiedNamespace`, with the host name"
        why: With the value `northdepot.servicebus.windows.net`, the trigger signs in with the managed identity.
      - wrong: "`Bus__queueServiceUri`, with the URL of the queue"
        why: That setting is for a Storage queue. It holds the queue endpoint of a storage account.
      - wrong: "`AzureWebJobsStorage`, with the name of the namespace"
        why: That setting connects the Functions host to its storage account.

  - id: function-setting-goes-where
    rules: [FN-CFG-1, FN-CONN-1, FN-SBSET-1, FN-SB-5, FN-SB-9]
    sources: [/azure/azure-functions/functions-bindings-service-bus, /azure/azure-functions/functions-bindings-service-bus-trigger]
    prompt: |-
      You deploy a function that has a Service Bus queue trigger.

      You need to configure four values.

      Where should you set each value?
    pairs:
      - item: The connection string
        right: In an app setting
        why: The trigger has only the name of the setting, so the secret is not in the code.
      - item: How many messages one instance handles at the same time
        right: In `host.json`
        why: This is `maxConcurrentCalls`, under `extensions.serviceBus`. With sessions, it is `maxConcurrentSessions`.
      - item: How many deliveries a message gets before it is dead-lettered
        right: On the queue
        why: Service Bus counts the deliveries and dead-letters the message. The Functions host has no such limit for this trigger.
      - item: Whether the function uses a session receiver
        right: On the trigger
        why: This is `IsSessionsEnabled` in C#, and `is_sessions_enabled` in Python. The queue must require sessions too.

  - id: function-three-tries-storage
    exams: [az-204]
    traps: [23]
    rules: [FN-QSET-5, FN-Q-9, FN-QSET-1, FN-QSET-4]
    sources: [/azure/azure-functions/functions-bindings-storage-queue, /azure/azure-functions/functions-bindings-storage-queue-trigger]
    prompt: |-
      A function has a Storage queue trigger and default settings. Some messages always make it throw an exception.

      You need to move such a message to the poison queue after three attempts.

      What should you set under `extensions.queues` in `host.json`?
    scenario:
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 1, encoding: base64}}
      consumers: {function: {from: jobs, host: functions, work: 1s, handle: [{then: fail}]}}
      until: 1h
    goal: {runs: 3, entities: {jobs-poison: {pending: 1}}}
    options:
      - wrong: '`"maxDequeueCount": 2`'
        why: The limit counts all attempts, including the first. This gives two attempts.
        set: {consumers.function.maxDequeueCount: 2}
      - wrong: '`"batchSize": 3`'
        why: That is the number of messages that the host receives in one request.
        set: {consumers.function.batchSize: 3}
      - right: '`"maxDequeueCount": 3`'
        why: After the third attempt fails, the host moves the message to the poison queue. The default is 5.
        set: {consumers.function.maxDequeueCount: 3}
      - wrong: '`"visibilityTimeout": "00:00:03"`'
        why: That is the time between attempts. There would still be five.
        set: {consumers.function.visibilityTimeout: 3s}

  - id: function-waits-between-tries
    exams: [az-204]
    rules: [FN-QSET-4, FN-Q-8, FN-QSET-3]
    sources: [/azure/azure-functions/functions-bindings-storage-queue]
    prompt: |-
      A function has a Storage queue trigger and default settings. When a database is down for 90 seconds, each message fails
      five times in a few seconds and moves to the poison queue.

      You need to wait at least 30 seconds between the attempts.

      Which `host.json` setting should you use?
    scenario:
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 1, encoding: base64}}
      consumers: {function: {from: jobs, host: functions, work: 1s, handle: [{during: [0, 90s], then: fail}]}}
      until: 1h
    goal: {completed: 1, runs: "<= 4"}
    options:
      - right: "`visibilityTimeout`"
        why: After a failure, the host hides the message for this time. The default is zero.
        set: {consumers.function.visibilityTimeout: 30s}
      - wrong: "`maxPollingInterval`"
        why: That is the longest wait between polls of an empty queue. A failed message is visible again immediately.
        set: {consumers.function.maxPollingInterval: 30s}
      - wrong: "`functionTimeout`"
        why: That is the longest time that one execution of the function may take.
        set: {consumers.function.functionTimeout: 30s}
      - wrong: "`maxDequeueCount`"
        why: That changes the number of attempts. It adds no wait between them.
        set: {consumers.function.maxDequeueCount: 30}

  - id: function-one-message-at-a-time
    exams: [az-204]
    rules: [FN-QSET-1, FN-Q-2, FN-Q-5]
    sources: [/azure/azure-functions/functions-bindings-storage-queue, /azure/azure-functions/functions-bindings-storage-queue-trigger]
    prompt: |-
      A function has a Storage queue trigger and default settings. It runs on one instance, and calls an API that allows only
      one call at a time.

      You need to make the function handle one message at a time.

      Which `host.json` setting should you set to 1?
    scenario:
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 10, encoding: base64}}
      consumers: {function: {from: jobs, host: functions, start: 1s, work: 10s}}
    goal: {completed: 10, lastRunEnd: ">= 100s"}
    options:
      - wrong: "`newBatchThreshold`"
        why: That decides when the host receives the next batch. The messages of one batch still run in parallel.
        set: {consumers.function.newBatchThreshold: 1}
      - wrong: "`maxDequeueCount`"
        why: That gives each message one attempt. It does not limit concurrency.
        set: {consumers.function.maxDequeueCount: 1}
      - right: "`batchSize`"
        why: The host runs all the messages of a batch in parallel, and the default is 16. The limit applies to each instance.
        set: {consumers.function.batchSize: 1}

  - id: function-limits-service-bus-calls
    rules: [FN-SBSET-1, FN-SB-2, FN-SB-9]
    sources: [/azure/azure-functions/functions-bindings-service-bus]
    prompt: |-
      A function has a Service Bus trigger on a queue without sessions. It runs on one instance with one core, and calls an
      API that allows four requests at the same time.

      You need to handle four messages at the same time, and no more.

      What should you set under `extensions.serviceBus` in `host.json`?
    scenario:
      queues: {prompts: {}}
      producers: {app: {to: prompts, count: 16}}
      consumers: {function: {from: prompts, host: functions, start: 1s, work: 10s}}
    goal: {completed: 16, lastRunEnd: [">= 40s", "< 45s"]}
    options:
      - wrong: '`"maxConcurrentCalls": 1`'
        why: The function would handle only one message at a time.
        set: {consumers.function.maxConcurrentCalls: 1}
      - right: '`"maxConcurrentCalls": 4`'
        why: This limits the messages that one instance handles at the same time. The default is 16 for each core.
        set: {consumers.function.maxConcurrentCalls: 4}
      - wrong: '`"maxAutoLockRenewalDuration": "00:04:00"`'
        why: That is how long the host renews a lock. It does not limit concurrency.
        set: {consumers.function.maxAutoLockRenewalDuration: 4m}
      - wrong: '`"autoCompleteMessages": false`'
        why: That makes your code complete each message. It does not limit concurrency.
        set: {consumers.function.autoCompleteMessages: false}

  - id: function-throws-on-service-bus
    traps: [9, 23]
    rules: [FN-SB-4, FN-SB-5, SB-DC-5]
    prompt: |-
      A function has a trigger on the Service Bus queue `orders`. The queue and `host.json` have default settings. One message
      makes the function throw an exception every time.

      You need to find that message after its last attempt.

      Where should you look?
    scenario:
      queues: {orders: {}, orders-poison: {}}
      producers: {shop: {to: orders, count: 1}}
      consumers: {function: {from: orders, host: functions, work: 1s, handle: [{then: fail}]}}
      until: 1h
    options:
      - wrong: In the queue `orders-poison`, after five attempts
        why: That is what the Storage queue trigger does. The Service Bus trigger has no poison queue.
        if: {runs: 5, entities: {orders-poison: {pending: 1}}}
      - wrong: In the dead-letter queue, after one attempt
        why: After an exception, the host abandons the message. It does not dead-letter it.
        if: {runs: 1, deadLettered: 1}
      - wrong: In the dead-letter queue, after five attempts
        why: Five is the default of the Storage queue trigger. A Service Bus queue has its own limit.
        if: {runs: 5, deadLettered: 1}
      - right: In the dead-letter queue, after ten attempts
        why: The host abandons the message each time. Service Bus dead-letters it at the queue's maximum delivery count, 10 by default.
        if: {runs: 10, entities: {orders/$deadletterqueue: {pending: 1}}}

  - id: function-catches-every-error
    rules: [FN-SB-3, FN-SB-4]
    prompt: |-
      This function has a Service Bus trigger and default settings. When `index` raises `TimeoutError`, the message is never
      delivered again.

      You need to have a failed message delivered again.

      What should you do?
    language: python
    code: |
      def handle(message: func.ServiceBusMessage) -> None:
          try:
              index(message.get_body())
          except TimeoutError:
              logging.exception("Indexing failed")
    scenario:
      queues: {documents: {}}
      producers: {app: {to: documents, count: 1}}
      consumers: {function: {from: documents, host: functions, work: 1s, handle: [{then: ignore}]}}
      until: 1h
    goal: {runs: 2, completed: 1}
    options:
      - wrong: Increase the queue's maximum delivery count.
        why: The function returns normally, so the host completes the message on its first delivery.
        set: {queues.documents.maxDeliveryCount: 20}
      - right: Raise the exception again after logging it.
        why: The host completes the message when the function returns, and abandons it when the function raises an exception.
        set: {consumers.function.handle: [{when: sys.DeliveryCount = 1, then: fail}]}
      - wrong: Decrease the lock duration of the queue.
        why: The host completes the message before the lock expires.
        set: {queues.documents.lockDuration: 10s}

  - id: function-outlasts-renewal
    rules: [FN-SB-6, FN-SBSET-1, FN-CFG-5, SB-CFG-1]
    sources: [/azure/azure-functions/functions-bindings-service-bus]
    prompt: |-
      A function with a Service Bus trigger takes eight minutes for each message. The queue has default settings. `host.json`
      sets only `functionTimeout`, to 30 minutes. Each message is handled more than once.

      You need to have each message handled once, and then completed.

      Does the proposal meet the goal?
    scenario:
      queues: {videos: {}}
      producers: {app: {to: videos, count: 1}}
      consumers: {function: {from: videos, host: functions, functionTimeout: 30m, work: 8m}}
      until: 3h
    goal: {runs: 1, completed: 1}
    proposals:
      - wrong: Set `functionTimeout` to one hour.
        why: The function already has enough time. It is the lock that expires.
        set: {consumers.function.functionTimeout: 1h}
      - right: Set `maxAutoLockRenewalDuration` to ten minutes.
        why: By default the host renews a lock for five minutes. Ten minutes covers the work.
        set: {consumers.function.maxAutoLockRenewalDuration: 10m}
      - wrong: Set the queue's maximum delivery count to 1.
        why: The lock still expires during the work, so the message is dead-lettered and not completed.
        set: {queues.videos.maxDeliveryCount: 1}

  - id: csharp-function-dead-letters
    exams: [az-204]
    rules: [FN-BIND-6, SB-LOCK-5]
    prompt: |-
      A C# function in the isolated worker model settles its own messages.

      You need to keep an invalid order for inspection, with no further attempt.

      How should you complete the code?
    language: csharp
    code: |
      public Task Run(
          [ServiceBusTrigger("orders", AutoCompleteMessages = false)]
          ServiceBusReceivedMessage order, [[1]] actions)
          => IsValid(order)
              ? actions.CompleteMessageAsync(order)
              : actions.[[2]](order);
    blanks:
      - - {wrong: ServiceBusSender, why: A sender sends messages. It cannot settle a received message.}
        - {right: ServiceBusMessageActions, why: The host gives the function this object to settle its message.}
        - {wrong: FunctionContext, why: That describes the execution of the function. It has no settlement methods.}
      - - {wrong: AbandonMessageAsync, why: The order would be delivered again immediately.}
        - {wrong: CompleteMessageAsync, why: "That deletes the order, so nobody can inspect it."}
        - {right: DeadLetterMessageAsync, why: This moves the order to the dead-letter queue immediately.}

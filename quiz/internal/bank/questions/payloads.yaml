version: 1
topic: payloads
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-messages-payloads]
questions:
  - id: two-formats-one-queue
    check: content-type
    rules: [SB-MSG-5, SB-MSG-2]
    prompt: |-
      Old senders send XML to a Service Bus queue, and new senders send JSON.

      You need to let the receiver choose the correct parser before it reads the body.

      Which property should the senders set?
    options:
      - wrong: "`CorrelationId`"
        why: That links a message to another message, such as a reply to its request.
      - wrong: "`SessionId`"
        why: That groups the messages that must be handled in order.
      - wrong: "`MessageId`"
        why: That identifies one message. It does not describe the body.
      - right: "`ContentType`"
        why: It describes the format of the body with a MIME type, such as `application/json`.

  - id: label-does-not-match-body
    check: content-type
    rules: [SB-MSG-5]
    prompt: >-
      A sender sets `ContentType` to `application/json`, but by mistake puts XML in the body. What does Service Bus do
      with the message?
    options:
      - wrong: Rejects it when it is sent
        why: The broker checks the size of a body, never its content.
      - wrong: Dead-letters it as soon as it arrives
        why: The broker does not know that `ContentType` is wrong. A receiver that cannot parse the body may dead-letter it.
      - wrong: Corrects the property, and delivers it
        why: The broker does not inspect the body to find its format.
      - right: Delivers it with no change at all
        why: To the broker, the body is only bytes. `ContentType` is information for the receiver, and the broker does not check it.

  - id: follow-one-request
    check: correlation-id
    traps: [12]
    rules: [SB-MSG-2, SB-MSG-4]
    prompt: |-
      An uploaded document passes through three services, each with its own queue. Each service sends a new message with a
      new message ID.

      You need to find one document in the logs of all three services by a single value.

      Which property should each service copy from the message that it receives to the message that it sends?
    options:
      - wrong: The sequence number
        why: Each queue assigns its own sequence numbers. A sender cannot set one.
      - wrong: The lock token
        why: The broker makes a new one for each delivery.
      - right: The correlation ID
        why: The application sets it, and the broker does not change it. So it can identify one request in every service.
      - wrong: The content type
        why: That describes the format of the body, which is the same for many documents.

  - id: set-by-the-broker
    lesson: time
    rules: [SB-MSG-2, SB-MSG-3]
    prompt: Which two properties of a Service Bus message can only the broker set?
    options:
      - {wrong: "`MessageId`", why: "A sender can set it, and must set it to use duplicate detection."}
      - {wrong: "`TimeToLive`", why: A sender can set it. The default of the queue or topic is its maximum.}
      - {right: "`SequenceNumber`", why: The queue or topic numbers each message as it stores it.}
      - {wrong: "`ScheduledEnqueueTime`", why: A sender sets it to delay the message.}
      - {right: "`DeliveryCount`", why: The broker counts the deliveries.}

  - id: property-for-the-job
    traps: [17]
    rules: [SB-MSG-1, SB-MSG-2, SB-TOP-2, SB-DUP-2]
    prompt: |-
      You design the message for a request to an AI model.

      You need to put each of four values in the correct part of the message.

      Where should you put each value?
    pairs:
      - item: A prompt of 100 KB, which only the worker reads
        right: The body
        why: All the properties of a message together are at most 64 KB.
      - item: A numeric priority that subscriptions filter on
        right: An application property
        why: Filters can test properties, but cannot read the body.
      - item: A key that the broker uses to discard a duplicate
        right: The message ID
        why: Duplicate detection compares this ID.
      - item: A conversation whose messages must be handled in order
        right: The session ID
        why: On an entity with sessions, messages that share this ID go to one receiver, in order.
      - wrong: The correlation ID
        why: It does not order messages or detect duplicates. It holds text, not a number.

  - id: photo-jobs-never-run
    lesson: functions
    exams: [az-204]
    case: photo-archive
    traps: [23]
    rules: [FN-Q-13, FN-QSET-6, SQ-NET-5]
    sources: [/azure/azure-functions/functions-bindings-storage-queue-trigger, /dotnet/api/azure.storage.queues.queueclientoptions.messageencoding]
    prompt: |-
      The app that handles the jobs is an Azure function with a queue trigger and default settings. The loader's
      `QueueClient` has default options. Every job moves to the poison queue, and the function's code never runs.

      You need to have the jobs handled.

      What should you do?
    scenario:
      queues: {scans: {service: storage}}
      producers: {loader: {to: scans, count: 3, size: 4KB}}
      consumers: {function: {from: scans, host: functions, work: 1s}}
    goal: {completed: 3, deadLettered: 0}
    options:
      - right: Set the loader's `MessageEncoding` to `Base64`.
        why: >-
          The client sends plain text by default, but the trigger expects Base64. It moves other text to `scans-poison`
          immediately.
        set: {producers.loader.encoding: base64}
      - wrong: Increase `maxDequeueCount` in `host.json` to 20.
        why: Text that is not Base64 goes to the poison queue on its first delivery, whatever this limit is.
        set: {consumers.function.maxDequeueCount: 20}
      - wrong: Increase `visibilityTimeout` in `host.json` to a minute.
        why: That is the wait after the function fails. These jobs go directly to the poison queue, with no second attempt.
        set: {consumers.function.visibilityTimeout: 1m}
      - wrong: Reduce the size of each job from 4 KB to 1 KB.
        why: A message can be 64 KB. A larger one would have been rejected when it was sent.
        set: {producers.loader.size: 1KB}

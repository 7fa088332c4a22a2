version: 1
topic: batching
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-performance-improvements]
questions:
  - id: awaited-one-by-one
    rules: [SB-SEND-3, SB-SEND-4, SB-PRE-1]
    sources: [/azure/service-bus-messaging/message-transfers-locks-settlement]
    prompt: |-
      A gateway far from Azure sends 100 readings of 1 KB to a Service Bus queue. It waits for each send to finish before it
      starts the next. Each network round trip takes 100 ms, so this takes 10 seconds.

      You need to store all 100 readings within one second.

      Does the proposal meet the goal?
    scenario:
      servicebus: {latency: 100ms}
      queues: {readings: {}}
      producers: {gateway: {to: readings, count: 100, maxConcurrentSends: 1}}
      consumers: {store: {from: readings}}
      until: 1s
    goal: {acknowledged: 100}
    proposals:
      - right: Put the readings in one batch, and send that.
        why: A batch is sent in one operation, and 100 KB fits in one batch on every tier.
        set: {producers.gateway.batchSize: 100}
      - wrong: Move the queue to a Premium namespace in the same region.
        why: The gateway would still wait for 100 round trips, one after another.
        set: {servicebus.tier: premium}
      - right: Start all the sends, and then await them together.
        why: The sends then wait at the same time. They may finish in a different order.
        set: {producers.gateway.maxConcurrentSends: null}
      - wrong: Give the queue's receiver a prefetch count of 100.
        why: Prefetch saves a receiver's round trips. It does nothing for a sender.
        set: {consumers.store.prefetchCount: 100}

  - id: csharp-batch-is-full
    exams: [az-204]
    rules: [SB-SEND-4, SB-TIER-5]
    sources: [/dotnet/api/azure.messaging.servicebus.servicebusmessagebatch.tryaddmessage]
    prompt: This code runs against a Standard namespace. `rows` holds 100 strings of 10 KB each. What happens?
    language: csharp
    code: |
      using ServiceBusMessageBatch batch =
          await sender.CreateMessageBatchAsync();
      foreach (string row in rows)
      {
          batch.TryAddMessage(new ServiceBusMessage(row));
      }
      await sender.SendMessagesAsync(batch);
    options:
      - right: About 25 rows are sent, and the rest are skipped with no error.
        why: A batch holds 256 KB here. `TryAddMessage` returns false for a message that does not fit, and this code ignores that.
      - wrong: All 100 rows are sent, because the client splits the batch in four.
        why: A batch is sent in one operation. Your code must start the next batch.
      - wrong: No rows are sent, because the send fails with `MessageSizeExceeded`.
        why: That happens when you send a list of messages that is too large. A batch object never exceeds the limit.
      - wrong: No rows are sent, because `TryAddMessage` throws when it is full.
        why: It reports a full batch by returning false.
    explanation: When `TryAddMessage` returns false, send the batch, start a new one, and add the same message to that.

  - id: storage-requests-for-64
    lesson: storage-queues
    exams: [az-204]
    rules: [SQ-PUT-1, SQ-GET-1, SQ-DEL-1]
    sources: [/rest/api/storageservices/get-messages, /rest/api/storageservices/put-message]
    prompt: >-
      An app adds 64 messages to a Storage queue. Later a worker receives them all, and deletes each one after handling
      it. Both use batches wherever the service allows. How many requests do they make in total? Do not count polls of
      the empty queue.
    scenario:
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 64}}
      consumers: {worker: {from: jobs, batchSize: 32, start: 1s}}
    options:
      - wrong: "6"
        why: That would need batches for all three steps. Only receiving has them.
        if: {calls: [">= 6", "<= 7"]}
      - wrong: "68"
        why: That would need a batch send or a batch delete. Storage queues have neither.
        if: {calls: [">= 68", "<= 69"]}
      - right: "130"
        why: It takes 64 requests to add them, 2 to receive 32 at a time, and 64 to delete them.
        if: {calls: [">= 130", "<= 131"]}
      - wrong: "192"
        why: That is the count with no batching. One receive can return up to 32 messages.
        if: {calls: [">= 192", "<= 193"]}

  - id: storage-batch-one-clock
    lesson: visibility
    exams: [az-204]
    traps: [22]
    rules: [SQ-VIS-5, SQ-VIS-6]
    sources: [/rest/api/storageservices/get-messages]
    prompt: |-
      A worker receives five Storage queue messages in one call, with a visibility timeout of 30 seconds. It handles them
      one after another, for 8 seconds each, and deletes each when it is finished. If a delete fails, it continues with the
      next message.

      A second worker polls the same queue every second, and also asks for five messages.

      How many messages are handled twice?
    scenario:
      storage: {latency: 0}
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 5}}
      consumers:
        worker-a: {from: jobs, batchSize: 5, work: 8s, start: 1s}
        worker-b: {from: jobs, batchSize: 5, work: 8s, start: 1500ms}
    options:
      - wrong: None
        why: The 30 seconds start when the messages are received, not when the worker starts on each one.
        if: {duplicateRuns: 0}
      - right: Two
        why: >-
          The timeout starts at the same time for all five. At 30 seconds, the fourth and fifth are not deleted yet, so
          both become visible again.
        if: {duplicateRuns: 2}
      - wrong: One
        why: The fourth becomes visible too, because the worker finishes it only after 32 seconds.
        if: {duplicateRuns: 1}
      - wrong: Five
        why: The first three were deleted before the timeout expired. Each message is deleted separately.
        if: {duplicateRuns: 5}

  - id: python-short-batch
    rules: [SB-RECV-7, SB-RECV-8]
    sources: [/python/api/azure-servicebus/azure.servicebus.servicebusreceiver]
    prompt: >-
      This job should receive all the messages in a Service Bus queue. It often stops when thousands of messages are
      still in the queue. Why?
    language: python
    code: |
      while True:
          batch = receiver.receive_messages(
              max_message_count=50, max_wait_time=5)
          for message in batch:
              archive(message)
              receiver.complete_message(message)
          if len(batch) < 50:
              break
    options:
      - wrong: A receive from Service Bus returns at most 32 messages.
        why: That is the limit of Storage queues.
      - wrong: The receiver closes itself 5 seconds after it is first used.
        why: Here `max_wait_time` only limits how long one call waits for its first message.
      - wrong: Messages received together must be completed in one call.
        why: There is no such call. Each message is settled separately, as in this code.
      - right: A receive may return fewer than 50 while more are queued.
        why: The count is a maximum, and the call may return fewer. Stop only when the result is empty.

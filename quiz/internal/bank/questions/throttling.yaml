version: 1
topic: throttling
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-throttling]
questions:
  - id: import-is-throttled
    rules: [SB-THR-1, SB-THR-2, SB-THR-6]
    prompt: |-
      An import sends 3,000 small messages to a Standard queue within one second, and gets `ServiceBusy` errors. Nothing
      else uses the namespace.

      You need to run the import without throttling.

      Does the proposal meet the goal?
    scenario:
      queues: {prices: {}}
      producers: {import: {to: prices, count: 3000, size: 100}}
    goal: {throttled: 0, acknowledged: 3000}
    proposals:
      - wrong: Send the messages in batches of 100, in the same second.
        why: A send costs one credit for each message, even in a batch. A namespace has 1,000 credits each second.
        set: {producers.import.batchSize: 100}
      - wrong: Spread the messages over three queues of the namespace, in the same second.
        why: The credits belong to the namespace, so its queues share them.
        set:
          queues: {prices: {}, second: {}, third: {}}
          producers:
            import: {to: prices, count: 1000, size: 100}
            import-2: {to: second, count: 1000, size: 100}
            import-3: {to: third, count: 1000, size: 100}
      - right: Spread the messages evenly over six seconds.
        why: That uses 500 of each second's 1,000 credits.
        set: {producers.import.every: 2ms}
      - wrong: Increase the client's `MaxRetries` to 10.
        why: The retries succeed later, but the sends are still throttled first.
        set: {producers.import.clientRetryOptions: {maxRetries: 10}}

  - id: after-service-busy
    rules: [SB-THR-5, SB-ERR-8, SB-RETRY-4]
    prompt: A Standard namespace has no credits left for this second, and a send fails with `ServiceBusy`. Where is the message?
    options:
      - wrong: In the queue, so another send would make a duplicate
        why: That is possible after a timeout. A throttled send is always rejected.
      - right: Only with the sender, so it is safe to send it again
        why: The broker does nothing with a throttled request. The SDK waits and retries by default.
      - wrong: In the dead-letter queue, with throttling as the reason
        why: A message must be accepted before it can be dead-lettered.
      - wrong: With the broker, which queues it in the next second
        why: The broker does not keep a rejected request.

  - id: which-errors-are-retried
    exams: [az-204]
    rules: [SB-ERR-1, SB-ERR-3, SB-ERR-7, SB-ERR-8, SB-ERR-9, SB-RETRY-4]
    sources: [/azure/service-bus-messaging/service-bus-messaging-exceptions-latest]
    prompt: A .NET client has the default retry options. After which two errors does it retry the call automatically?
    options:
      - {wrong: "`MessagingEntityNotFound`", why: "Someone must create the entity, or correct its name."}
      - {right: "`ServiceBusy`", why: "Throttling is temporary, so the client waits and retries."}
      - {wrong: "`MessageLockLost`", why: A retry cannot restore a lost lock. The message must be received again.}
      - {wrong: "`MessageSizeExceeded`", why: The message would be just as large the next time.}
      - {right: "`ServiceTimeout`", why: "It is a transient error. The first attempt may have succeeded, so a retried send can create a duplicate."}

  - id: premium-is-throttled
    rules: [SB-THR-6, SB-TIER-11]
    prompt: |-
      A Premium namespace with one messaging unit throttles its clients at busy times, when its CPU use is near 100%.

      You need to stop the throttling.

      What should you do?
    options:
      - right: Add more messaging units to the namespace.
        why: Premium throttles when it does not have enough CPU or memory. You can add messaging units at any time.
      - wrong: Buy more credits for each second.
        why: The Standard tier uses credits. Premium does not.
      - wrong: Increase the maximum size of the busiest queue.
        why: A full queue gives `QuotaExceeded`, which is a different problem.
      - wrong: Split the busiest queue into several queues.
        why: They would all run on the same messaging unit.

  - id: storage-queue-at-its-target
    lesson: storage-queues
    exams: [az-204]
    rules: [SQ-SCALE-1, SQ-SCALE-2, SQ-PUT-1, SQ-ACC-3]
    sources: [/azure/storage/queues/scalability-targets]
    prompt: |-
      An app adds 3,000 messages of 1 KB each second to one Storage queue. Nothing else uses the account. Many requests fail
      with 503 `ServerBusy`.

      You need to keep this rate without the errors.

      What should you do?
    scenario:
      queues: {logs-1: {service: storage}}
      producers: {app: {to: logs-1, every: 333us, for: 2s}}
    goal: {throttled: 0}
    options:
      - wrong: Send the messages from several machines.
        why: The scalability target applies to the queue, for all its clients together.
        set:
          producers:
            app: {to: logs-1, every: 1ms, for: 2s}
            app-b: {to: logs-1, every: 1ms, for: 2s}
            app-c: {to: logs-1, every: 1ms, for: 2s}
      - wrong: Make the account geo-redundant.
        why: The second region is a copy, and accepts no writes.
        set: {storage.redundancy: GRS}
      - wrong: Give the messages a shorter time to live.
        why: The limit is on the rate, not on how much is stored.
        set: {producers.app.timeToLive: 1m}
      - right: Spread the messages over several queues.
        why: The target is 2,000 messages a second for a queue, but 20,000 for the account.
        set:
          queues: {logs-1: {service: storage}, logs-2: {service: storage}, logs-3: {service: storage}}
          producers:
            app: {to: logs-1, every: 1ms, for: 2s}
            app-b: {to: logs-2, every: 1ms, for: 2s}
            app-c: {to: logs-3, every: 1ms, for: 2s}

version: 1
topic: lock-expiry
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-transfers-locks-settlement]
questions:
  - id: late-complete-service-bus
    traps: [6, 9]
    rules: [SB-LOCK-7, SB-LOCK-8, SB-DC-2, SB-DC-5]
    prompt: >-
      A queue has a lock duration of 30 seconds and a maximum delivery count of 3. Its only worker takes 40 seconds for
      a message, never renews the lock, and then tries to complete the message. The work itself never fails. What
      happens to a message?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 30s, maxDeliveryCount: 3}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, work: 40s, maxAutoLockRenewalDuration: 0}}
      until: 1h
    options:
      - wrong: It is completed, because no other worker has received it.
        why: An expired Service Bus lock is lost, even if there is no other receiver.
        if: {completed: 1}
      - right: It is handled three times, and then dead-lettered.
        why: Each attempt to complete it fails with `MessageLockLost`. Each expired lock increases the delivery count.
        if: {runs: 3, deadLettered: 1}
      - wrong: It is handled for ever, because it is never abandoned.
        why: An expired lock increases the delivery count, the same as an abandon.
        if: {runs: "> 3", deadLettered: 0}
      - wrong: It is dead-lettered when its first lock expires.
        why: It is delivered again until the limit of three is reached.
        if: {runs: 1, deadLettered: 1}

  - id: late-delete-storage
    lesson: visibility
    exams: [az-204]
    traps: [22]
    rules: [SQ-POP-2, SQ-POP-3]
    sources: [/rest/api/storageservices/get-messages, /rest/api/storageservices/delete-message2]
    prompt: >-
      A Storage queue has one worker, which handles one message at a time. It receives a message with a visibility
      timeout of 30 seconds, works for 40 seconds, and then deletes it with its pop receipt. What happens?
    scenario:
      storage: {latency: 0}
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, work: 40s, visibilityTimeout: 30s}}
    options:
      - right: The delete succeeds, and the message is removed.
        why: >-
          A pop receipt stays valid until the message is received again or updated. If a second worker had received the
          message, this delete would fail.
        if: {runs: 1, completed: 1, lockLost: 0}
      - wrong: The delete fails, and the message is handled again.
        why: That is how a Service Bus lock works. A pop receipt stays valid after the visibility timeout expires.
        if: {runs: "> 1", lockLost: "> 0"}
      - wrong: The delete fails, because the message has expired.
        why: When the visibility timeout expires, the message becomes visible. The time to live decides when the message expires.
        if: {expired: 1}

  - id: two-workers-one-message
    traps: [6]
    rules: [SB-LOCK-7, SB-LOCK-8]
    prompt: >-
      A queue has a lock duration of 30 seconds, and no worker renews a lock. Worker A receives a message, and needs 50
      seconds for it. Worker B is waiting, and needs 5 seconds. Which four events happen, in order?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 30s}}
      producers: {app: {to: jobs, count: 1}}
      consumers:
        worker-a: {from: jobs, work: 50s, maxAutoLockRenewalDuration: 0}
        worker-b: {from: jobs, work: 5s, start: 1s, maxAutoLockRenewalDuration: 0}
    steps:
      - right: A's lock expires
        why: At 30 seconds. A is not told, and continues to work.
        event: {event: release}
      - right: B receives the message
        why: It is available again, so both workers are now handling it.
        event: {event: run, consumer: worker-b}
      - right: B completes the message
        why: At 35 seconds, with a lock that is still valid.
        event: {event: complete}
      - right: A's call to complete fails
        why: At 50 seconds, with `MessageLockLost`. The work has been done twice.
        event: {event: lock-lost, consumer: worker-a}
      - wrong: The message is dead-lettered
        why: It was completed on its second delivery. The default limit is ten.
        event: {event: dead-letter}

  - id: eight-minute-handler
    exams: [az-204]
    rules: [SB-CFG-1, SB-PROC-1, SB-PROC-5, SB-LOCK-9]
    sources: [/azure/service-bus-messaging/message-transfers-locks-settlement, /dotnet/api/azure.messaging.servicebus.servicebusprocessoroptions.maxautolockrenewalduration]
    prompt: |-
      A `ServiceBusProcessor` with default options reads a queue whose lock duration is one minute. The handler takes eight
      minutes, and each attempt to complete a message fails with `MessageLockLost`.

      You need to have the messages completed.

      Does the proposal meet the goal?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 1m}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, work: 8m}}
    goal: {completed: 1}
    proposals:
      - wrong: Increase the queue's `MaxDeliveryCount` to 50.
        why: The lock expires in the same way on each of the 50 deliveries.
        set: {queues.jobs.maxDeliveryCount: 50}
      - right: Set `MaxAutoLockRenewalDuration` to 15 minutes.
        why: The processor stops renewing after 5 minutes by default. This keeps the lock for the whole job.
        set: {consumers.worker.maxAutoLockRenewalDuration: 15m}
      - wrong: Set the queue's lock duration to 5 minutes, and disable renewal.
        why: Five minutes is the longest lock duration, and it is still shorter than the work.
        set: {queues.jobs.lockDuration: 5m, consumers.worker.maxAutoLockRenewalDuration: 0}
      - wrong: Increase `MaxConcurrentCalls` to 8.
        why: One message is still handled by one call, and still takes eight minutes.
        set: {consumers.worker.concurrency: 8}

  - id: renewal-counts-from-now
    rules: [SB-LOCK-9]
    prompt: >-
      A queue's lock duration is 60 seconds. A message is received at 12:00:00, and its lock is renewed once, at
      12:00:20. When does the lock expire?
    options:
      - right: "12:01:20"
        why: A renewed lock expires one lock duration after the renewal.
      - wrong: "12:02:00"
        why: Renewal does not add to the time that was left.
      - wrong: "12:01:00"
        why: That was the expiry time before the renewal.
      - wrong: "12:05:00"
        why: Five minutes is the longest lock duration that a queue can have. This queue has 60 seconds.

  - id: storage-default-visibility
    lesson: storage-queues
    exams: [az-204]
    traps: [22]
    rules: [SQ-VIS-1, SQ-VIS-6, SQ-GET-3]
    sources: [/rest/api/storageservices/get-messages]
    prompt: >-
      A worker receives a message from a Storage queue without giving a visibility timeout. It handles the message in a
      second, but has no code to delete it. It continues to poll. What happens?
    scenario:
      storage: {latency: 0}
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, work: 1s, handle: [{then: ignore}]}}
      until: 10m
    options:
      - wrong: The message is handled once, as receiving removed it.
        why: Storage queues have no receive-and-delete. Deleting is always a second call.
        if: {runs: 1, pending: 0}
      - wrong: The message is delivered ten times, and no more.
        why: The limit of ten is a Service Bus default. A Storage queue has no limit.
        if: {runs: 10}
      - right: The message is delivered about every 30 seconds.
        why: Receiving hides a message, for 30 seconds by default. It is delivered again until it is deleted or expires.
        if: {runs: [">= 19", "<= 20"], pending: 1}
      - wrong: The message stays hidden until its time to live ends.
        why: It is hidden only for the visibility timeout.
        if: {runs: 1, pending: 1}

  - id: contract-long-analysis
    case: contract-review
    exams: [ai-200]
    rules: [SB-CFG-1, SB-LOCK-9, SB-PROC-7]
    sources: [/python/api/overview/azure/servicebus-readme]
    prompt: |-
      You need to keep the lock during the longest analysis, and lose no request in a crash.

      How should you complete the code?
    language: python
    code: |
      renewer = [[1]](max_lock_renewal_duration=[[2]])
      with client.get_queue_receiver(
          "contracts", auto_lock_renewer=renewer
      ) as receiver:
          for message in receiver:
              analyze(message)
              receiver.[[3]](message)
    blanks:
      - - wrong: ServiceBusSession
          why: That represents a session that a receiver holds. This queue has no sessions.
        - wrong: ServiceBusReceiveMode
          why: That is an enumeration of the two receive modes.
        - right: AutoLockRenewer
          why: It renews the lock of each received message in the background.
      - - wrong: "15"
          why: The value is in seconds, not minutes.
        - right: "900"
          why: The value is in seconds. Fifteen minutes covers a 12-minute analysis.
        - wrong: "300"
          why: Renewal would stop after five minutes, and the lock would expire soon after.
      - - right: complete_message
          why: This removes the message, once the work is done.
        - wrong: renew_message_lock
          why: This keeps the message locked a little longer. It would then be delivered again.
        - wrong: abandon_message
          why: The finished contract would be analyzed again.

  - id: az-lock-duration
    rules: [CLI-SB-3, CLI-SB-4, SB-CFG-1, SB-LOCK-8]
    sources: [/cli/azure/servicebus/queue, /azure/service-bus-messaging/message-transfers-locks-settlement]
    prompt: |-
      A worker takes four minutes for each message in the queue `jobs`, which has default settings. It does not renew locks.

      You need to let the worker complete each message on its first delivery.

      Which option should you add to `az servicebus queue update`?
    scenario:
      queues: {jobs: {}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, work: 4m, maxAutoLockRenewalDuration: 0}}
    goal: {runs: 1, completed: 1}
    options:
      - wrong: "`--lock-duration PT5S`"
        why: That is five seconds. In an ISO 8601 duration, `S` after `T` means seconds.
        set: {queues.jobs.lockDuration: PT5S}
      - right: "`--lock-duration PT5M`"
        why: That is five minutes in ISO 8601. It is also the longest lock duration that a queue allows.
        set: {queues.jobs.lockDuration: PT5M}
      - wrong: "`--max-delivery-count 1`"
        why: The default lock expires after one minute. The message would then be dead-lettered.
        set: {queues.jobs.maxDeliveryCount: 1}
      - wrong: "`--max-delivery-count 5`"
        why: The default lock of one minute would expire during each of the five deliveries.
        set: {queues.jobs.maxDeliveryCount: 5}

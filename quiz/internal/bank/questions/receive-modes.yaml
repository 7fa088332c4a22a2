version: 1
topic: receive-modes
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-transfers-locks-settlement]
questions:
  - id: embedding-worker-evicted
    check: worker-crash
    traps: [5]
    rules: [SB-RECV-2, SB-RECV-4]
    prompt: |-
      Workers receive jobs from a Service Bus queue. A worker's machine can be stopped during a job. It is safe to do a job
      twice.

      You need to make sure that no job is lost.

      How should a worker receive jobs?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 30s}}
      producers: {api: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, work: 10s}}
      faults: [{crash: worker, at: 5s, down: 10s}]
    goal: {completed: 1, lost: 0}
    options:
      - right: In peek-lock, completing each job after the work
        why: The job stays in the queue until it is completed. If the worker stops, the job is delivered again.
      - wrong: In receive-and-delete, one job at a time
        why: The job is deleted when it is delivered. If the worker stops during the work, the job is lost.
        set: {consumers.worker.mode: receive-and-delete}
      - wrong: In receive-and-delete, keeping the next jobs in memory
        why: Those jobs are already deleted from the queue. If the worker stops, they are all lost.
        set: {consumers.worker.mode: receive-and-delete, consumers.worker.prefetchCount: 5}

  - id: killed-before-complete
    check: worker-crash
    traps: [6]
    rules: [SB-RECV-4, SB-LOCK-7]
    prompt: >-
      A worker receives a message in peek-lock mode. It crashes before it completes the message. Another worker is
      receiving from the same queue, which has default settings. What happens to the message?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {api: {to: jobs, count: 1}}
      consumers: {worker-a: {from: jobs, work: 10s}, worker-b: {from: jobs, work: 10s, start: 1s}}
      faults: [{crash: worker-a, at: 5s, down: 1h}]
      until: 30m
    options:
      - wrong: It is lost, because it was already delivered.
        why: That happens in receive-and-delete mode. In peek-lock mode, a delivered message is only locked.
        if: {lost: 1}
      - wrong: It moves immediately to the dead-letter queue.
        why: By default, a message is dead-lettered only after 10 deliveries.
        if: {deadLettered: 1}
      - right: The lock expires, and the other worker gets it.
        why: The message was not completed, so it is still in the queue. When its lock expires, it is available again.
        if: {runs: 2, completed: 1}
      - wrong: It stays locked until the first worker returns.
        why: A lock expires at a set time. The broker does not wait for the worker.
        if: {runs: 1, pending: 1}

  - id: complete-first-then-work
    check: worker-crash
    traps: [5]
    rules: [SB-LOCK-3, SB-RECV-4]
    prompt: |-
      This worker uses the default receive mode. If it crashes during `summarize`, that document is never summarized.

      You need to make sure that every document is summarized.

      What should you do?
    language: python
    code: |
      with client.get_queue_receiver("documents") as receiver:
          for message in receiver:
              receiver.complete_message(message)
              summarize(message)
    options:
      - wrong: Switch the receiver to `RECEIVE_AND_DELETE`.
        why: The message would be deleted when it is delivered, which is even earlier.
      - right: Call `complete_message` after `summarize`.
        why: Completing deletes the message. If you complete it last, it stays in the queue until the work is done.
      - wrong: Let the queue deliver each message more times.
        why: A completed message no longer exists, so there is nothing to deliver again.
      - wrong: Make the lock on each message last longer.
        why: Completing deletes the message immediately, however long the lock lasts.

  - id: receive-and-delete-crash-count
    traps: [5]
    rules: [SB-RECV-2]
    prompt: >-
      A queue holds five messages. One worker receives them one at a time in receive-and-delete mode, and none in
      advance. It crashes while handling the third. Then it restarts, and continues until the queue is empty. How many
      messages does it finish?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {api: {to: jobs, count: 5}}
      consumers: {worker: {from: jobs, mode: receive-and-delete, work: 2s}}
      faults: [{crash: worker, at: 5s, down: 10s}]
    options:
      - wrong: Five, with the third started twice
        why: That happens in peek-lock mode. Here the broker has no copy to deliver again.
        if: {completed: 5, runs: 6}
      - wrong: Four, and the third is dead-lettered
        why: The broker cannot dead-letter a message that it has already deleted.
        if: {completed: 4, deadLettered: 1}
      - wrong: Two, and the other three are lost
        why: The worker holds only one message at a time.
        if: {completed: 2, lost: 3}
      - right: Four, and the third is lost
        why: The third was deleted when it was delivered. The fourth and fifth were still in the queue.
        if: {completed: 4, lost: 1}

  - id: crash-by-way-of-receiving
    lesson: storage-queues
    exams: [az-204]
    traps: [5, 22]
    rules: [SB-RECV-2, SB-RECV-4, SQ-VIS-6, SB-PRE-5]
    sources: [/azure/service-bus-messaging/message-transfers-locks-settlement, /rest/api/storageservices/get-messages]
    prompt: >-
      A queue holds three messages. A worker crashes while handling the first. Then it restarts, and continues until the
      queue is empty. What is the result for each way of receiving?
    scenario:
      servicebus: {latency: 0}
      storage: {latency: 0}
      queues: {jobs: {}}
      producers: {api: {to: jobs, count: 3}}
      consumers: {worker: {from: jobs, work: 5s}}
      faults: [{crash: worker, at: 2s, down: 10s}]
    pairs:
      - item: Service Bus, peek-lock
        right: Nothing is lost
        why: The message was not settled, so it is delivered again after its lock expires.
        if: {lost: 0, completed: 3}
      - item: Storage queue, deleting after the work
        right: Nothing is lost
        why: Receiving only hid the message. It becomes visible again after the visibility timeout.
        set: {queues.jobs.service: storage}
        if: {lost: 0, completed: 3}
      - item: Service Bus, receive-and-delete
        right: One message is lost
        why: The message was deleted from the queue when it was delivered.
        set: {consumers.worker.mode: receive-and-delete}
        if: {lost: 1}
      - item: Service Bus, receive-and-delete, all three prefetched
        right: Three messages are lost
        why: Prefetched messages are also deleted from the queue, and the crash loses the buffer.
        set: {consumers.worker.mode: receive-and-delete, consumers.worker.prefetchCount: 10}
        if: {lost: 3}

  - id: card-charged-twice
    traps: [6, 13]
    rules: [SB-RECV-4, SB-DUP-5]
    prompt: |-
      A handler in peek-lock mode charges a card, and then completes the message. Sometimes it crashes between the two
      steps, and a customer is charged twice.

      You need to charge each payment exactly once.

      What should you do?
    options:
      - wrong: Enable duplicate detection, with the payment's ID as the message ID.
        why: Duplicate detection discards a message that is sent twice. This is one message that is delivered twice.
      - wrong: Complete the message first, and charge the card afterwards.
        why: A crash between the two steps would then skip the payment.
      - wrong: Put the charge and the completion in a Service Bus transaction.
        why: A Service Bus transaction covers only Service Bus operations. It cannot undo a charge.
      - right: Make the charge idempotent, with the payment's ID as its key.
        why: Peek-lock delivers at least once, so the handler must be able to recognize work that it has already done.

  - id: settlement-verbs
    rules: [SB-LOCK-3, SB-LOCK-4, SB-LOCK-5, SB-DEF-1]
    prompt: |-
      A handler has received a message in peek-lock mode.

      You need to settle the message correctly in each of four situations.

      Which operation should you use in each?
    pairs:
      - item: The work is done and saved
        right: Complete
        why: Completing deletes the message.
      - item: This worker is stopping, and another worker can handle the message now
        right: Abandon
        why: Abandoning releases the lock, so the message is available immediately.
      - item: The message is invalid, and someone should inspect it
        right: Dead-letter
        why: No retry can succeed. Dead-lettering keeps the message and your reason in a separate queue.
      - item: It arrived too early, and the app will ask for it later by its number
        right: Defer
        why: A deferred message stays in the queue, and a normal receive skips it.
      - wrong: Peek
        why: Peeking only reads a message. It does not settle it.

  - id: abandon-has-no-back-off
    lesson: locks
    traps: [7]
    rules: [SB-LOCK-4, SB-DC-5]
    prompt: |-
      A database is unavailable for two minutes. During that time, a handler fails after one second and abandons its
      message. The queue holds only that message. Its lock duration is one minute, and its maximum delivery count is 10.

      Where is the message when the database is available again?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 1m, maxDeliveryCount: 10}}
      producers: {api: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, work: 1s, handle: [{during: [0, 2m], then: fail}]}}
      until: 2m
    options:
      - wrong: In the queue, after two deliveries that were a minute apart
        why: Abandoning releases the lock immediately. The broker does not wait for the lock to expire.
        if: {pending: 1, runs: 2}
      - wrong: In the queue, after several deliveries with longer and longer waits
        why: The broker does not wait between deliveries. The SDK's retry options repeat calls to the broker, not your handler.
        if: {pending: 1, runs: "> 2"}
      - right: In the dead-letter queue, after ten deliveries in about ten seconds
        why: An abandoned message is available again immediately, so it quickly reaches the maximum delivery count.
        if: {deadLettered: 1, runs: 10, lastRunEnd: "< 15s"}
    explanation: >-
      To wait between attempts, schedule a copy of the message for later, and complete the original. If the queue has
      duplicate detection, give the copy a new `MessageId`.

  - id: browse-without-disturbing
    traps: [4]
    rules: [SB-PEEK-1, SB-DC-4]
    sources: [/azure/service-bus-messaging/message-browsing]
    prompt: |-
      A support tool shows the messages in a busy Service Bus queue.

      You need to make sure that the tool does not hide messages from the workers, and that no read counts as a delivery.

      What should the tool do?
    options:
      - wrong: Receive in peek-lock, then abandon.
        why: The lock hides each message from the workers, and abandoning increases its delivery count.
      - wrong: Receive with a long wait time.
        why: A long wait only changes how long the call waits. What it returns is still locked or deleted.
      - right: Peek at the messages, a page at a time.
        why: Peeking does not lock a message, and is not a delivery. It is different from peek-lock mode.
      - wrong: Receive in peek-lock, then defer.
        why: The workers would not receive a deferred message again, unless they asked for it by sequence number.

  - id: at-most-once-prices
    rules: [SB-RECV-2, SB-RECV-3]
    prompt: >-
      A display reads prices from a queue in receive-and-delete mode, because a lost price is soon replaced. Which two
      statements are true?
    options:
      - wrong: It can dead-letter a price that is invalid.
        why: Dead-lettering needs a lock, and this mode does not lock messages.
      - wrong: A price is delivered again if the handler fails.
        why: The broker has no copy, and does not know that the handler failed.
      - right: It makes no settlement call for a price.
        why: The message is settled when the broker sends it, so there is one call fewer.
      - right: A price can be lost in a network failure.
        why: The message is already deleted if the transfer fails. This is at-most-once delivery.

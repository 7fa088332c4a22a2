version: 1
topic: dead-letter
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-dead-letter-queues]
questions:
  - id: unreadable-image-fate
    check: poison-message
    traps: [9]
    rules: [SB-DC-5, SB-DLQ-5]
    prompt: >-
      A queue's maximum delivery count is 4. One message refers to a damaged image, so the worker abandons it every
      time. What happens to that message?
    scenario:
      servicebus: {latency: 0}
      queues: {images: {maxDeliveryCount: 4}}
      producers: {app: {to: images, count: 1}}
      consumers: {worker: {from: images, work: 1s, handle: [{then: fail}]}}
      until: 10m
    options:
      - wrong: It is dead-lettered after five deliveries.
        why: The limit counts all deliveries, including the first.
        if: {runs: 5, deadLettered: 1}
      - right: It is dead-lettered after four deliveries.
        why: The broker moves it, with the reason `MaxDeliveryCountExceeded`, and keeps it there for you to inspect.
        if: {runs: 4, deadLettered: 1}
      - wrong: It is permanently deleted after four deliveries.
        why: The broker keeps it in the dead-letter queue. You cannot turn this off.
        if: {runs: 4, deadLettered: 0, pending: 0}
      - wrong: It is delivered again and again, with no limit.
        why: A Storage queue has no limit on deliveries. A Service Bus queue always has one.
        if: {runs: "> 5", deadLettered: 0}

  - id: swallowed-exception
    check: poison-message
    traps: [9]
    rules: [SB-DC-2, SB-DC-5, SB-DLQ-5]
    prompt: >-
      For one message, `classify` always raises `ValueError`. The queue's maximum delivery count is 10, and the worker
      keeps running. What happens to that message?
    language: python
    code: |
      for message in receiver:  # peek-lock
          try:
              classify(message)
              receiver.complete_message(message)
          except ValueError:
              log.exception("could not classify")
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 30s, maxDeliveryCount: 10}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, autoCompleteMessages: false, handle: [{then: ignore}]}}
      until: 1h
    options:
      - wrong: It is completed when the loop moves to the next one.
        why: This receiver does not complete messages automatically.
        if: {completed: 1}
      - wrong: It is delivered for ever, as it is never abandoned.
        why: An expired lock increases the delivery count, the same as an abandon.
        if: {runs: "> 10"}
      - wrong: It is dead-lettered as soon as the error is raised.
        why: The broker does not know about exceptions in your code.
        if: {runs: 1, deadLettered: 1}
      - right: It is dead-lettered after its lock expires ten times.
        why: The code never settles it, so each lock expires. Each expired lock increases the delivery count.
        if: {runs: 10, deadLettered: 1, lastRunEnd: 270s}

  - id: poison-among-healthy
    check: poison-message
    rules: [SB-DC-5, SB-DLQ-5]
    prompt: >-
      A Service Bus queue with default settings holds 20 messages. The handler always fails on the third message, and
      abandons it. You have written no other code for such messages. What is the result when the worker has finished?
    scenario:
      servicebus: {latency: 0}
      queues: {prompts: {}}
      producers: {app: {to: prompts, count: 20}}
      consumers: {worker: {from: prompts, work: 1s, handle: [{when: "sys.MessageId = 'app-3'", then: fail}]}}
    options:
      - wrong: Two are completed, and 18 are blocked by the failed message.
        why: A poison message is delivered several times. Then it is dead-lettered, so it does not block the others.
        if: {completed: 2, pending: 18}
      - wrong: 19 are completed, and one has been deleted by the broker.
        why: It is moved, not deleted. Every queue has a dead-letter queue automatically.
        if: {completed: 19, deadLettered: 0, pending: 0}
      - right: 19 are completed, and one is in the dead-letter queue.
        why: After ten deliveries, the broker moves the poison message to the dead-letter queue.
        if: {completed: 19, deadLettered: 1}
      - wrong: Two are completed, and 18 are in the dead-letter queue.
        why: Each message has its own delivery count.
        if: {completed: 2, deadLettered: 18}

  - id: dead-letters-stay
    traps: [11]
    rules: [SB-DLQ-3, SB-DLQ-4]
    prompt: >-
      In a queue, each message expires one hour after it is sent. A message is dead-lettered on Monday, and nothing
      reads the dead-letter queue. Where is the message on Friday?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {defaultMessageTimeToLive: 1h}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, handle: [{when: sys.DeliveryCount = 1, then: dead-letter}]}}
      until: 4d
    options:
      - wrong: Deleted, an hour after it was sent
        why: Messages do not expire in the dead-letter queue.
        if: {entities: {jobs/$deadletterqueue: {pending: 0, expired: 1}}}
      - wrong: Sent back to the main queue for a retry
        why: The broker never sends a dead-lettered message back.
        if: {entities: {jobs: {enqueued: "> 1"}}}
      - right: Still waiting in the dead-letter queue
        why: Messages do not expire there. The message stays, and counts toward the queue's size, until a receiver removes it.
        if: {entities: {jobs/$deadletterqueue: {pending: 1}}}

  - id: which-dead-letter-queue
    lesson: topics
    traps: [11]
    rules: [SB-DLQ-1, SB-DC-7]
    prompt: >-
      The topic `sales` has the subscriptions `billing` and `email`. The billing service completes its copy of a
      message. The email service abandons its copy until the maximum delivery count is reached. Where is the
      dead-lettered message?
    scenario:
      servicebus: {latency: 0}
      topics: {sales: {subscriptions: {billing: {}, email: {}}}}
      producers: {shop: {to: sales, count: 1}}
      consumers: {billing: {from: sales/billing}, email: {from: sales/email, handle: [{then: fail}]}}
    options:
      - right: In the dead-letter queue of `email` only
        why: Each subscription has its own copy, delivery count and dead-letter queue. The topic has none.
        if: {entities: {sales/email: {deadLettered: 1}, sales/billing: {deadLettered: 0}}}
      - wrong: In the dead-letter queues of both subscriptions
        why: The billing service completed its copy. The copies are independent.
        if: {entities: {sales/email: {deadLettered: 1}, sales/billing: {deadLettered: 1}}}
      - wrong: In the dead-letter queue of the topic `sales`
        why: A topic has no dead-letter queue. Each subscription has one.
        if: {entities: {sales/email/$deadletterqueue: {pending: 0}}}

  - id: dead-letter-reasons
    lesson: time
    rules: [SB-DLQ-5, SB-DLQ-6, SB-DLQ-8, SB-DLQ-11]
    prompt: You inspect the messages in a dead-letter queue. Which `DeadLetterReason` does each message have?
    pairs:
      - item: Its lock expired on every delivery
        right: "`MaxDeliveryCountExceeded`"
        why: Each expired lock increases the delivery count. The reason does not say whether the handler failed or was slow.
      - item: Its time to live ended before it was received
        right: "`TTLExpiredException`"
        why: This happens only if dead-lettering on message expiration is enabled.
      - item: It was forwarded through too many queues
        right: "`MaxTransferHopCountExceeded`"
        why: A message may be forwarded four times at most.
      - item: The handler dead-lettered it
        right: The text that the handler gave
        why: The application supplies the reason and the description.
      - wrong: "`MessageLockLost`"
        why: That is the error when a receiver settles a message too late. It is not a dead-letter reason.

  - id: resubmit-steps
    traps: [11]
    rules: [SB-DLQ-2, SB-DLQ-4]
    prompt: |-
      You have fixed the bug that caused a message to be dead-lettered.

      You need to write a tool that has the message handled again. A crash of the tool must not lose the message.

      Which four steps should the tool do, in order?
    steps:
      - right: Open a peek-lock receiver on the dead-letter queue
        why: You read it like any queue. In peek-lock mode, a crash does not lose the message.
      - right: Receive the dead-lettered message
        why: This locks it and gives you its body and properties.
      - right: Send a copy to the main queue
        why: There is no call that moves it back. You send a new message.
      - right: Complete the dead-lettered message
        why: Do this last. A crash can then cause a duplicate, but cannot lose the message.
      - wrong: Abandon the dead-lettered message
        why: That only unlocks it. It stays in the dead-letter queue.
      - wrong: Reset its delivery count to zero
        why: The count is read-only. The copy is a new message, with its own count.

  - id: storage-has-no-dead-letter
    lesson: visibility
    exams: [az-204]
    traps: [23]
    rules: [SQ-DQ-1, SQ-DQ-2, SQ-DQ-3]
    sources: [/azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted]
    prompt: >-
      A console app reads a Storage queue with `QueueClient`, and deletes each message that it handles. One message
      always causes an exception, and the app continues to poll. What happens to that message?
    scenario:
      storage: {latency: 0}
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 1, timeToLive: 1h}}
      consumers: {worker: {from: jobs, handle: [{then: fail}]}}
      until: 2h
    options:
      - wrong: It moves to a poison queue after five attempts.
        why: That is done by the Azure Functions host, not by the service or by `QueueClient`.
        if: {runs: 5, deadLettered: 1}
      - right: It is delivered again and again until it expires.
        why: The service only counts the deliveries. Your code must check `DequeueCount` and move the message to another queue.
        if: {runs: "> 10", deadLettered: 0, expired: 1}
      - wrong: It is dead-lettered after ten attempts.
        why: That is Service Bus. A Storage queue has no dead-letter queue.
        if: {runs: 10, deadLettered: 1}

  - id: photo-poison-queue
    lesson: functions
    case: photo-archive
    exams: [az-204]
    traps: [23]
    rules: [FN-Q-9, FN-QSET-5]
    sources: [/azure/azure-functions/functions-bindings-storage-queue-trigger]
    prompt: |-
      The app that handles the jobs is an Azure function with a queue trigger and default settings. One job refers to a
      damaged photo, so the function throws an exception every time.

      You need to find that job afterwards.

      Where should you look?
    scenario:
      storage: {latency: 0}
      queues: {scans: {service: storage}}
      producers: {loader: {to: scans, count: 1, encoding: base64}}
      consumers: {function: {from: scans, host: functions, work: 1s, handle: [{then: fail}]}}
      until: 1h
    options:
      - right: In `scans-poison`, after five attempts
        why: The Functions host copies it there and deletes the original. `maxDequeueCount` is 5 by default.
        if: {runs: 5, entities: {scans-poison: {pending: 1}}}
      - wrong: In `scans-poison`, after ten attempts
        why: Ten is the default maximum delivery count of Service Bus.
        if: {runs: 10, entities: {scans-poison: {pending: 1}}}
      - wrong: In `scans/$deadletterqueue`, after five attempts
        why: That is a Service Bus path. A poison queue is a normal Storage queue.
        if: {deadLettered: 1, entities: {scans-poison: {pending: 0}}}
      - wrong: In `scans`, where it is still being retried
        why: The Storage service has no limit, but the Functions host moves the job.
        if: {entities: {scans: {pending: 1}}}

  - id: contract-encrypted-file
    case: contract-review
    exams: [ai-200]
    rules: [SB-LOCK-5, SB-DLQ-11, SB-LOCK-4]
    prompt: |-
      A worker finds that a contract is password-protected.

      You need to meet the requirement for such files.

      Which method should the worker call?
    options:
      - wrong: "`abandon_message`, on each delivery"
        why: It would be delivered ten times, and then have only the reason `MaxDeliveryCountExceeded`.
      - right: "`dead_letter_message`, with a reason"
        why: It moves to the dead-letter queue immediately, with a reason that the operators can read.
      - wrong: "`complete_message`, after logging it"
        why: The message would be deleted, so operators could not send it again.
      - wrong: "`defer_message`, with no further step"
        why: It would stay in the main queue with no reason. A normal receive would never return it.

  - id: python-read-dead-letters
    rules: [SB-DLQ-2, SB-DLQ-11]
    sources: [/azure/service-bus-messaging/service-bus-dead-letter-queues, /python/api/overview/azure/servicebus-readme]
    prompt: |-
      You need to print why each message in the dead-letter queue of `jobs` was dead-lettered, for up to 20 messages.

      How should you complete the code?
    language: python
    code: |
      with client.get_queue_receiver(
          "jobs", [[1]]=ServiceBusSubQueue.[[2]]
      ) as receiver:
          for message in receiver.peek_messages(max_message_count=20):
              print(message.[[3]])
    blanks:
      - - wrong: receive_mode
          why: That chooses between peek-lock and receive-and-delete.
        - right: sub_queue
          why: The dead-letter queue is a subqueue of its queue, and this argument selects it.
        - wrong: session_id
          why: That names a session, which is a group of related messages.
      - - right: DEAD_LETTER
          why: This is the path `jobs/$deadletterqueue`.
        - wrong: TRANSFER_DEAD_LETTER
          why: That holds only messages that could not be forwarded to another queue or topic.
        - wrong: POISON
          why: There is no such member. Poison queues belong to the Functions trigger for Storage queues.
      - - wrong: dead_letter_source
          why: That names the queue or subscription where a forwarded message was dead-lettered.
        - wrong: delivery_count
          why: That is a number of deliveries, and does not give the cause.
        - right: dead_letter_reason
          why: It holds the reason that the broker or the application gave.

  - id: az-two-retries
    traps: [9]
    rules: [CLI-SB-4, SB-DC-5]
    sources: [/cli/azure/servicebus/queue, /azure/service-bus-messaging/service-bus-dead-letter-queues]
    prompt: |-
      The queue `orders` has default settings. Its worker abandons each message that it cannot handle.

      You need to dead-letter a message after its first delivery and two retries have failed.

      How should you complete the command?
    language: bash
    code: |
      az servicebus queue update --resource-group shop \
          --namespace-name northdepot --name orders [[1]]
    scenario:
      queues: {orders: {}}
      producers: {shop: {to: orders, count: 1}}
      consumers: {worker: {from: orders, work: 1s, handle: [{then: fail}]}}
    goal: {runs: 3, deadLettered: 1}
    blanks:
      - - wrong: --max-delivery-count 2
          why: The limit includes the first delivery, so this allows only one retry.
          set: {queues.orders.maxDeliveryCount: 2}
        - wrong: --lock-duration PT3M
          why: That sets how long a lock lasts. The message would still be delivered ten times.
          set: {queues.orders.lockDuration: PT3M}
        - right: --max-delivery-count 3
          why: The first delivery and two retries are three deliveries.
          set: {queues.orders.maxDeliveryCount: 3}

  - id: az-count-dead-letters
    traps: [11]
    rules: [CLI-SB-6, SB-CFG-13]
    sources: [/cli/azure/servicebus/queue, /azure/service-bus-messaging/message-counters]
    prompt: |-
      A script checks the Service Bus queue `orders` every hour.

      You need to print the number of messages in its dead-letter queue.

      How should you complete the command?
    language: bash
    code: |
      az servicebus queue [[1]] --resource-group shop \
          --namespace-name northdepot --name orders \
          --query [[2]]
    blanks:
      - - {right: show, why: "It returns the queue's settings and message counts, and changes nothing."}
        - {wrong: delete, why: That deletes the queue and its messages.}
        - {wrong: authorization-rule show, why: "That shows one access rule of a queue, and no message counts."}
      - - {wrong: countDetails.activeMessageCount, why: That counts the messages in the main queue.}
        - {wrong: maxDeliveryCount, why: That is a setting. It is the number of deliveries that a message may have.}
        - {right: countDetails.deadLetterMessageCount, why: This counts the messages in the dead-letter queue.}

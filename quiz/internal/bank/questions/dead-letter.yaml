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
      A queue's messages live for one hour. One is dead-lettered on Monday, and nothing reads the dead-letter queue.
      Where is it on Friday?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {defaultMessageTimeToLive: 1h}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, handle: [{when: sys.DeliveryCount = 1, then: dead-letter}]}}
      until: 4d
    options:
      - wrong: Deleted, an hour after it was sent
        why: Its time to live stopped applying when it was dead-lettered.
        if: {entities: {jobs/$deadletterqueue: {pending: 0, expired: 1}}}
      - wrong: Sent back to the main queue for a retry
        why: Nothing is resubmitted automatically.
        if: {entities: {jobs: {enqueued: "> 1"}}}
      - right: Still waiting in the dead-letter queue
        why: >-
          Time to live is not observed there. A message stays, and takes up the queue's space, until someone receives
          and removes it.
        if: {entities: {jobs/$deadletterqueue: {pending: 1}}}

  - id: which-dead-letter-queue
    traps: [11]
    rules: [SB-DLQ-1, SB-DC-7]
    prompt: >-
      The topic `sales` has the subscriptions `billing` and `email`. Billing completes its copy of a message. Email
      fails on its copy until the deliveries run out. Where is the dead letter?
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
        why: Billing's copy was completed. Nothing that Email does can affect it.
        if: {entities: {sales/email: {deadLettered: 1}, sales/billing: {deadLettered: 1}}}
      - wrong: In the dead-letter queue of the topic `sales`
        why: Nobody receives from a topic, so failed deliveries are not collected there.
        if: {entities: {sales/email/$deadletterqueue: {pending: 0}}}

  - id: dead-letter-reasons
    rules: [SB-DLQ-5, SB-DLQ-6, SB-DLQ-8, SB-DLQ-11]
    prompt: You are sorting through a dead-letter queue. Match each history to the `DeadLetterReason` that you expect.
    pairs:
      - item: Its lock ran out on every delivery
        right: "`MaxDeliveryCountExceeded`"
        why: Expired locks use up deliveries. The reason does not say whether the handler failed or was only slow.
      - item: Nobody received it in time
        right: "`TTLExpiredException`"
        why: This appears only where dead-lettering on expiration is turned on.
      - item: It was forwarded through too many queues
        right: "`MaxTransferHopCountExceeded`"
        why: A message may be forwarded four times at most.
      - item: The handler dead-lettered it
        right: Whatever text the handler gave
        why: The application supplies the reason and the description.
      - wrong: "`MessageLockLost`"
        why: That is an error raised to a receiver that settles too late, not a dead-letter reason.

  - id: resubmit-steps
    traps: [11]
    rules: [SB-DLQ-2, SB-DLQ-4]
    prompt: >-
      A bug is fixed, and a dead-lettered message must be handled again. A crash of your repair tool must not lose it,
      and you use no transaction. Put the tool's steps in order, leaving out any that do not belong.
    steps:
      - right: Open a peek-lock receiver on the dead-letter subqueue
        why: It is read like any queue. Peek-lock keeps the message safe meanwhile.
      - right: Receive the dead letter
        why: This locks it and gives you its body and properties.
      - right: Send a copy to the main queue
        why: There is no call that moves it back. You send a new message.
      - right: Complete the dead letter
        why: Last, so that a crash leaves at worst a duplicate.
      - wrong: Abandon the dead letter
        why: That only unlocks it, in the dead-letter queue.
      - wrong: Reset its delivery count to zero
        why: The count is read-only. The copy starts with a count of its own.

  - id: storage-has-no-dead-letter
    exams: [az-204]
    traps: [23]
    rules: [SQ-DQ-1, SQ-DQ-2, SQ-DQ-3]
    sources: [/azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted]
    prompt: >-
      A console app reads a Storage queue with `QueueClient`, and deletes each message that it handles. One message
      always makes the handler throw, and the app just goes on polling. What becomes of that message?
    scenario:
      storage: {latency: 0}
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 1, timeToLive: 1h}}
      consumers: {worker: {from: jobs, handle: [{then: fail}]}}
      until: 2h
    options:
      - wrong: It moves to a poison queue after five tries.
        why: That is done by the Azure Functions host, not by the service or by `QueueClient`.
        if: {runs: 5, deadLettered: 1}
      - right: It keeps coming back until it expires.
        why: The service only counts. Your code must check `DequeueCount` and move the message aside.
        if: {runs: "> 10", deadLettered: 0, expired: 1}
      - wrong: It is dead-lettered after ten tries.
        why: That is Service Bus. A Storage queue has no dead-letter queue.
        if: {runs: 10, deadLettered: 1}

  - id: photo-poison-queue
    case: photo-archive
    exams: [az-204]
    traps: [23]
    rules: [FN-Q-9, FN-QSET-5]
    sources: [/azure/azure-functions/functions-bindings-storage-queue-trigger]
    prompt: >-
      One job names a damaged photo, and the function's code throws each time that it runs for that job. Where should
      an operator look for the job afterwards?
    scenario:
      storage: {latency: 0}
      queues: {scans: {service: storage}}
      producers: {loader: {to: scans, count: 1, encoding: base64}}
      consumers: {function: {from: scans, host: functions, work: 1s, handle: [{then: fail}]}}
      until: 1h
    options:
      - right: In `scans-poison`, after five tries
        why: The Functions host copies it there and deletes the original. `maxDequeueCount` is 5 by default.
        if: {runs: 5, entities: {scans-poison: {pending: 1}}}
      - wrong: In `scans-poison`, after ten tries
        why: Ten is the default delivery limit of Service Bus.
        if: {runs: 10, entities: {scans-poison: {pending: 1}}}
      - wrong: In `scans/$deadletterqueue`, after five tries
        why: That is a Service Bus path. A poison queue is an ordinary Storage queue.
        if: {deadLettered: 1, entities: {scans-poison: {pending: 0}}}
      - wrong: In `scans`, where it is still being retried
        why: The service would allow that, but the Functions host steps in.
        if: {entities: {scans: {pending: 1}}}

  - id: contract-encrypted-file
    case: contract-review
    exams: [ai-200]
    rules: [SB-LOCK-5, SB-DLQ-11, SB-LOCK-4]
    prompt: The worker finds that a contract is password-protected. Which call meets the requirement for such files?
    options:
      - wrong: "`abandon_message`, on each delivery"
        why: It would be tried ten times, and then carry only the reason `MaxDeliveryCountExceeded`.
      - right: "`dead_letter_message`, with a reason"
        why: It leaves the queue at once, and is kept with an explanation for the operators.
      - wrong: "`complete_message`, after logging it"
        why: The message would be deleted, so operators could not resubmit it.
      - wrong: "`defer_message`, with no further step"
        why: It would sit in the main queue with no reason attached, where ordinary receives never find it.

  - id: python-read-dead-letters
    rules: [SB-DLQ-2, SB-DLQ-11]
    sources: [/azure/service-bus-messaging/service-bus-dead-letter-queues, /python/api/overview/azure/servicebus-readme]
    prompt: Complete the code so that it looks at up to 20 dead letters of the queue `jobs`, and prints the cause of each.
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
          why: That names a session to accept.
      - - right: DEAD_LETTER
          why: This is the path `jobs/$deadletterqueue`.
        - wrong: TRANSFER_DEAD_LETTER
          why: That holds only messages that could not be passed on to another entity.
        - wrong: POISON
          why: There is no such member. Poison queues belong to the Functions trigger for Storage queues.
      - - wrong: dead_letter_source
          why: That names the entity where a forwarded dead letter was first dead-lettered.
        - wrong: delivery_count
          why: That is a number of deliveries, and does not give the cause.
        - right: dead_letter_reason
          why: It holds the broker's reason or the application's own.

  - id: az-two-retries
    traps: [9]
    rules: [CLI-SB-4, SB-DC-5]
    sources: [/cli/azure/servicebus/queue, /azure/service-bus-messaging/service-bus-dead-letter-queues]
    prompt: |-
      A worker abandons each message that it cannot handle.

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

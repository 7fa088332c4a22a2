version: 1
exams: [az-204, ai-200]
questions:
  - id: long-work-quick-recovery
    topic: lock-expiry
    traps: [6]
    rules: [SB-CFG-1, SB-LOCK-8, SB-LOCK-9, SB-LOCK-11]
    sources: [/azure/service-bus-messaging/message-transfers-locks-settlement]
    prompt: >-
      A worker needs four minutes to make an invoice. You need each message to be completed. If a worker crashes, another
      must get its message within one minute. What should you configure?
    scenario:
      servicebus: {latency: 0}
      queues: {invoices: {}}
      producers: {shop: {to: invoices, count: 1}}
      consumers: {worker: {from: invoices, work: 4m}}
      faults: [{crash: worker, at: 10s, down: 1s}]
    goal: {completed: 1, lastRunEnd: "<= 5m10s"}
    options:
      - wrong: A lock duration of 5 minutes, with no renewal
        why: The work fits, but after a crash the message can stay locked for almost 5 minutes.
        set: {queues.invoices.lockDuration: 5m, consumers.worker.maxAutoLockRenewalDuration: 0}
      - right: A lock duration of 30 seconds, with renewal
        why: A running worker keeps its lock. A crashed worker stops renewing, so its lock expires within 30 seconds.
        set: {queues.invoices.lockDuration: 30s}
      - wrong: A lock duration of 30 seconds, with no renewal and 20 deliveries
        why: The lock expires during every delivery, so the message is dead-lettered in the end.
        set: {queues.invoices: {lockDuration: 30s, maxDeliveryCount: 20}, consumers.worker.maxAutoLockRenewalDuration: 0}
      - wrong: A lock duration of 5 minutes, with renewal
        why: Renewal does not make a lock shorter. After a crash, the message can stay locked for almost 5 minutes.
        set: {queues.invoices.lockDuration: 5m}

  - id: two-kinds-of-failure
    topic: dead-letter
    rules: [SB-LOCK-4, SB-LOCK-5, SB-DC-5]
    sources: [/azure/service-bus-messaging/service-bus-dead-letter-queues]
    prompt: >-
      A handler abandons an order after any error. A network error is gone by the next try, but an unknown product fails
      every time. You need to try an unknown product only once, and keep its message for support. Network errors must still
      be tried again. What should you do?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {}}
      producers: {shop: {to: orders, count: 2, messageId: {cycle: [unknown, network]}}}
      consumers:
        worker:
          from: orders
          handle: [{when: "sys.MessageId = 'unknown'", then: fail}, {when: sys.DeliveryCount = 1, then: fail}]
    goal: {runs: 3, completed: 1, deadLettered: 1}
    options:
      - wrong: Set the maximum delivery count to 1.
        why: That applies to every message, so an order is also dead-lettered after one network error.
        set: {queues.orders.maxDeliveryCount: 1}
      - wrong: Complete the message if its product is unknown.
        why: That deletes the message, so support has nothing to examine.
        set: {consumers.worker.handle.0.then: complete}
      - wrong: Let the lock expire if the product is unknown.
        why: An expired lock causes a redelivery, just as an abandon does. The order is tried ten times.
        set: {consumers.worker.handle.0.then: ignore, consumers.worker.autoCompleteMessages: false}
      - right: Dead-letter the message if its product is unknown.
        why: It moves to the dead-letter queue at once, with your reason. Other errors are still abandoned.
        set: {consumers.worker.handle.0.then: dead-letter}

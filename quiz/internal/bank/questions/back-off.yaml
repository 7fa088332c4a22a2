version: 1
topic: back-off
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-sequencing, /azure/architecture/patterns/retry]
questions:
  - id: outlast-a-payment-outage
    traps: [7]
    rules: [SB-LOCK-4, SB-DC-5, SB-SCH-1]
    prompt: |-
      A handler calls a payment service, and throws an exception when that call fails. The service is down for two
      minutes. Each order that arrives in that time is dead-lettered within seconds.

      You need to have these orders completed after the outage.

      Does the proposal meet the goal?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {}}
      producers: {shop: {to: orders, every: 10s, count: 5}}
      consumers: {worker: {from: orders, work: 100ms, dependsOn: [payments]}}
      faults: [{outage: payments, at: 0, for: 2m}]
    goal: {completed: 5, deadLettered: 0}
    proposals:
      - wrong: Increase the queue's lock duration to five minutes.
        why: An abandon ends the lock at once, however long it could have lasted.
        set: {queues.orders.lockDuration: 5m}
      - wrong: Set the delay in the client's retry options to 30 seconds.
        why: Those options repeat calls to the broker. They do not delay a delivery.
        set: {consumers.worker.clientRetryOptions: {delay: 30s}}
      - right: After a failure, schedule a copy for 30 seconds later, and complete the original. Allow ten attempts.
        why: Nine waits of 30 seconds are longer than the outage.
        set: {consumers.worker.retry: {delay: 30s, factor: 1, maxAttempts: 10}}
      - wrong: After a failure, schedule a copy, and complete the original. Wait 1, 2, 4 and 8 seconds, and then give up.
        why: The waits add up to 15 seconds, so the last attempt is still in the outage.
        set: {consumers.worker.retry: {delay: 1s, maxAttempts: 5}}

  - id: retry-copy-keeps-its-id
    traps: [13]
    rules: [SB-DUP-1, SB-DUP-3, SB-LOCK-3]
    sources: [/azure/service-bus-messaging/duplicate-detection]
    prompt: >-
      A queue has duplicate detection, with a window of 10 minutes. A handler fails on a new order. To retry, it
      schedules a copy with the same `MessageId` for one minute later. Then it completes the original. What happens?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {requiresDuplicateDetection: true}}
      producers: {shop: {to: orders, count: 1, messageId: order-1}}
      consumers: {worker: {from: orders, handle: [{during: [0, 30s], send: {to: orders, copy: true, delay: 1m}}]}}
    options:
      - wrong: The copy is delivered after one minute.
        why: The broker checks scheduled messages for duplicates too.
        if: {runs: 2, duplicatesDropped: 0}
      - wrong: Scheduling fails, and the order is delivered again.
        why: The broker reports success for a duplicate, so the handler goes on and completes the original.
        if: {runs: "> 1", duplicatesDropped: "> 0"}
      - right: The copy is dropped, and the order is gone.
        why: The broker remembers the id, drops the copy, and reports success. Give each copy a new `MessageId`.
        if: {runs: 1, duplicatesDropped: 1, pending: 0}
      - wrong: The copy is moved to the dead-letter queue.
        why: A duplicate is dropped. It is never stored.
        if: {deadLettered: 1}

  - id: retry-copy-goes-to-the-topic
    rules: [SB-TOP-1, SB-TOP-3, SB-SCH-1]
    sources: [/azure/service-bus-messaging/service-bus-queues-topics-subscriptions]
    prompt: >-
      A topic has the subscriptions `billing` and `email`, each with the default rule. There is no other entity.
      Billing's handler fails once on
      an order. To retry, it schedules a copy with a new `MessageId`, and completes the original. The copy succeeds.
      How often does the handler of `email` get this order?
    scenario:
      servicebus: {latency: 0}
      topics: {orders: {subscriptions: {billing: {}, email: {}}}}
      producers: {shop: {to: orders, count: 1}}
      consumers:
        biller: {from: orders/billing, retry: {delay: 1m}, handle: [{during: [0, 30s], then: fail}]}
        mailer: {from: orders/email}
    options:
      - wrong: Never
        why: Completing a message in one subscription does not change the others.
        if: {entities: {orders/email: {runs: 0}}}
      - wrong: Once
        why: That needs a rule that keeps the copy out of `email`. Nothing can be sent to one subscription.
        if: {entities: {orders/email: {runs: 1}}}
      - right: Twice
        why: The copy must be sent to the topic, so each subscription whose rules match gets it.
        if: {entities: {orders/email: {runs: 2}}}
      - wrong: Ten times
        why: Its handler does not fail, so each message is delivered once.
        if: {entities: {orders/email: {runs: 10}}}

  - id: retry-copy-in-a-session
    traps: [1]
    rules: [SB-SCH-1, SB-SCH-3, SB-SESS-4]
    sources: [/azure/service-bus-messaging/message-sessions, /azure/service-bus-messaging/message-sequencing]
    prompt: >-
      A session holds the messages A and B, in that order. The handler fails on A. It schedules a copy of A in the same
      session for one minute later, and completes A. What happens to B?
    scenario:
      servicebus: {latency: 0}
      queues: {steps: {requiresSession: true}}
      producers:
        a: {to: steps, count: 1, sessionId: s, subject: a}
        b: {to: steps, count: 1, sessionId: s, start: 1s}
      consumers:
        worker: {from: steps, start: 2s, retry: {delay: 1m}, handle: [{when: "sys.Label = 'a'", during: [0, 30s], then: fail}]}
      until: 30s
    options:
      - right: It is handled before the copy of A.
        why: A is completed, so B is next. The copy joins the back of the queue at its time. Back-off breaks order.
        if: {completed: 1, pending: 1}
      - wrong: It waits until the copy of A is completed.
        why: A scheduled message has no place in the session before its time, so it holds nothing back.
        if: {completed: 0, pending: 2}
      - wrong: It is dead-lettered, because it is out of order.
        why: The broker does not know that the copy belongs before B.
        if: {deadLettered: 1}

version: 1
topic: fifo
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-sessions]
questions:
  - id: two-stores-idle-workers
    traps: [1]
    rules: [SB-SESS-1, SB-SESS-4, SB-SESS-6]
    prompt: >-
      A queue with sessions carries changes to shopping baskets. `SessionId` is the store, and there are two stores. Only
      two of eight workers are ever busy. You need more speed, and each basket's changes must stay in order. What should you
      do?
    scenario:
      servicebus: {latency: 0}
      queues: {baskets: {requiresSession: true}}
      producers: {shop: {to: baskets, count: 32, sessionId: {cycle: [north, south]}}}
      consumers: {worker: {from: baskets, instances: 8, concurrency: 1, work: 10s, sessionIdleTimeout: 1s}}
    goal: {completed: 32, outOfOrder: 0, lastRunEnd: "< 1m"}
    options:
      - wrong: Run sixteen workers instead of eight.
        why: One worker holds a session at a time. With two sessions, fourteen would have no work.
        set: {consumers.worker.instances: 16}
      - right: Set `SessionId` to the ID of the basket.
        why: That is the smallest group in which order matters. Many baskets give work to many workers.
        set: {producers.shop.sessionId: {cycle: [b1, b2, b3, b4, b5, b6, b7, b8]}}
      - wrong: Use a queue without sessions, and keep `SessionId`.
        why: All the workers would be busy, but that queue ignores `SessionId`. One change could finish before an earlier one.
        set:
          queues.baskets.requiresSession: false
          producers.shop.sessionId: {cycle: [b1, b2, b3, b4, b5, b6, b7, b8]}
          consumers.worker: {from: baskets, instances: 8, work: 10s, handle: [{when: "sys.MessageId = 'shop-1'", work: 25s}]}
      - wrong: Move the queue to a Premium namespace.
        why: The broker is not the slow part. There would still be only two sessions.
        set: {servicebus.tier: premium}

  - id: plain-receiver-on-session-queue
    rules: [SB-SESS-3, SB-SESS-5, SB-LIM-7]
    prompt: >-
      The queue `refunds` requires sessions, and each message has a `SessionId`. A new worker creates an ordinary receiver,
      and every receive fails with an error. You need the worker to handle the refunds. What should you do?
    options:
      - wrong: Turn off sessions in the settings of the queue.
        why: That setting is fixed when the queue is created. You would also lose the order.
      - wrong: Use receive-and-delete, which takes no lock.
        why: A queue with sessions rejects an ordinary receiver in both receive modes.
      - right: Accept the next free session, and receive from it.
        why: On this queue, a receiver gets messages only from a session that it holds.
      - wrong: Have the sender create each session before it sends.
        why: There is no call to create a session. It exists when a message names it.

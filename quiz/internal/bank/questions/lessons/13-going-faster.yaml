version: 1
exams: [az-204, ai-200]
questions:
  - id: prefetch-that-fits-the-lock
    topic: prefetch
    traps: [8]
    rules: [SB-PRE-2, SB-PRE-3, SB-PRE-8]
    sources: [/azure/service-bus-messaging/service-bus-prefetch]
    prompt: |-
      A queue has a large backlog and a lock duration of 60 seconds. A processor handles one message at a time, in 2 seconds
      each, and renews locks automatically.

      You need to turn on prefetch without letting any lock expire.

      Which prefetch count should you use?
    scenario:
      queues: {orders: {lockDuration: 60s}}
      producers: {shop: {to: orders, count: 200}}
      consumers: {worker: {from: orders, work: 2s}}
      until: 10m
    goal: {lockLost: 0, completed: 200}
    options:
      - wrong: "150"
        why: The last message would wait about 5 minutes. Automatic renewal does not cover a message in the buffer.
        set: {consumers.worker.prefetchCount: 150}
      - wrong: "60"
        why: The last message would wait about 120 seconds, which is twice as long as its lock.
        set: {consumers.worker.prefetchCount: 60}
      - right: "10"
        why: The last message is finished after about 20 seconds, well before its lock expires.
        set: {consumers.worker.prefetchCount: 10}

  - id: sale-needs-more-credits
    topic: throttling
    rules: [SB-THR-1, SB-THR-2, SB-THR-6]
    sources: [/azure/service-bus-messaging/service-bus-throttling]
    prompt: |-
      During a sale, a shop sends 800 small orders a second to a queue in a Standard namespace. Workers receive them at the
      same rate. Calls fail with `ServiceBusy`.

      You need to keep this rate without throttling.

      What should you do?
    scenario:
      queues: {orders: {}}
      producers: {shop: {to: orders, every: 1250us, for: 2s, size: 100}}
      consumers: {worker: {from: orders, concurrency: 100}}
      until: 5s
    goal: {throttled: 0, completed: 1600}
    options:
      - wrong: Send the orders in batches of 100.
        why: A batch saves round trips. Each message in it still costs a credit.
        set: {producers.shop.batchSize: 100, producers.shop.maxConcurrentSends: 1}
      - wrong: Give the workers a prefetch count of 100.
        why: A prefetched message costs a credit too.
        set: {consumers.worker.prefetchCount: 100}
      - wrong: Double the number of workers.
        why: All the clients of a namespace share its 1,000 credits a second.
        set: {consumers.worker.instances: 2}
      - right: Move to a Premium namespace.
        why: 800 sends and 800 receives cost 1,600 credits a second, and Standard has 1,000. Premium has no credits.
        set: {servicebus.tier: premium}

version: 1
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted, /azure/service-bus-messaging/service-bus-quotas]
questions:
  - id: receipts-cheapest-service
    topic: choosing
    traps: [3, 20]
    rules: [SB-TIER-1, SB-TIER-4, SB-DLQ-1, SQ-SIZE-1, SQ-DQ-2]
    prompt: >-
      A shop sends a few receipts an hour to one worker. Each is 120 KB, and their order does not matter. You need the
      service to move a receipt to a separate place if it fails again and again. The cost must be as low as possible. What
      should you use?
    scenario:
      queues: {receipts: {}}
      producers: {shop: {to: receipts, every: 20m, count: 12, size: 120KB}}
      consumers: {worker: {from: receipts, handle: [{when: "sys.MessageId = 'shop-1'", then: fail}]}}
    goal: {completed: 11, deadLettered: 1, cost: "< 5"}
    options:
      - wrong: A Storage queue
        why: It has no dead-letter queue, and its messages are 64 KB at most.
        set: {queues.receipts.service: storage}
      - right: Service Bus Basic
        why: Every tier has dead-letter queues and accepts 256 KB. Basic is the cheapest.
        set: {servicebus.tier: basic}
      - wrong: Service Bus Standard
        why: It works, but it costs more. Nothing here needs sessions, topics, duplicate detection or transactions.
        set: {servicebus.tier: standard}
      - wrong: Service Bus Premium
        why: It works, but it costs the most. A receipt is far below 256 KB.
        set: {servicebus.tier: premium}

  - id: product-videos-wait-a-weekend
    topic: message-size
    traps: [2]
    rules: [SB-TIER-4, SB-TIER-6, SQ-SIZE-1, SQ-SIZE-5]
    sources: [/azure/architecture/patterns/claim-check, /azure/service-bus-messaging/service-bus-quotas]
    prompt: >-
      Sellers upload product videos of 50 MB each. During a weekend, 3,000 videos (about 150 GB) arrive while the workers
      are stopped. You need one queue to hold a job for every video. What should you send?
    scenario:
      queues: {videos: {}}
      producers: {shop: {to: videos, every: 1m, count: 3000, size: 50MB}}
    goal: {pending: 3000}
    options:
      - wrong: The video, to a Storage queue
        why: The queue is large enough, but one message is 64 KB at most.
        set: {queues.videos.service: storage}
      - wrong: The video, to a Premium queue that accepts messages of 100 MB
        why: Each video fits in a message, but the queue holds 80 GB at most.
        set: {servicebus.tier: premium, queues.videos: {maxMessageSizeInKilobytes: 102400, maxSizeInMegabytes: 81920}}
      - right: The address of a blob that holds the video, to a Standard queue
        why: With a claim check, both the messages and the backlog are small. A Storage queue would work for this too.
        set: {producers.shop.claimCheck: {above: 0}}
      - wrong: The video, to a Standard queue
        why: A Standard message is 256 KB at most, and nothing splits a larger one for you.

version: 1
topic: time-to-live
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-expiration]
questions:
  - id: expired-by-default
    traps: [10]
    rules: [SB-TTL-1, SB-TTL-3, SB-CFG-4]
    prompt: >-
      A message is sent with a time to live of five minutes, to a Service Bus queue with default settings. The first
      receiver starts ten minutes later. What happens to the message?
    scenario:
      servicebus: {latency: 0}
      queues: {quotes: {}}
      producers: {app: {to: quotes, count: 1, timeToLive: 5m}}
      consumers: {worker: {from: quotes, start: 10m}}
      until: 1h
    options:
      - wrong: It is moved to the dead-letter queue.
        why: That happens only if dead-lettering on message expiration is enabled for the queue.
        if: {deadLettered: 1}
      - right: It is discarded, and no copy is kept.
        why: Dead-lettering on message expiration is off by default.
        if: {expired: 1, runs: 0}
      - wrong: It is delivered, marked as expired.
        why: The broker does not deliver an expired message.
        if: {runs: 1}

  - id: queue-caps-message-ttl
    traps: [10]
    rules: [SB-TTL-2]
    prompt: |-
      A queue's default time to live is one hour. A receiver starts two hours after a message is sent.

      You need to let the receiver get the message from that queue.

      Does the proposal meet the goal?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {defaultMessageTimeToLive: 1h}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, start: 2h}}
      until: 3h
    goal: {completed: 1}
    proposals:
      - wrong: Send the message with a time to live of one day.
        why: The queue's default is also the maximum. The broker reduces the day to one hour, with no error.
        set: {producers.app.timeToLive: 1d}
      - right: Increase the queue's default to one day, and set nothing on the message.
        why: A message with no time to live of its own uses the queue's default.
        set: {queues.jobs.defaultMessageTimeToLive: 1d}
      - wrong: Increase the queue's default to one day, and send the message with 90 minutes.
        why: The shorter of the two applies.
        set: {queues.jobs.defaultMessageTimeToLive: 1d, producers.app.timeToLive: 90m}
      - wrong: Enable dead-lettering on message expiration.
        why: The message is kept, but in the dead-letter queue, which this receiver does not read.
        set: {queues.jobs.deadLetteringOnMessageExpiration: true}

  - id: ttl-passes-under-lock
    rules: [SB-TTL-4]
    prompt: >-
      A worker receives a message 20 seconds before its time to live ends. The lock duration is one minute, and the
      queue dead-letters expired messages. The worker takes 40 seconds, and then tries to complete the message. What
      happens?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 1m, deadLetteringOnMessageExpiration: true}}
      producers: {app: {to: jobs, count: 1, timeToLive: 20s}}
      consumers: {worker: {from: jobs, work: 40s}}
    options:
      - wrong: The call fails, and the message is dead-lettered.
        why: A message does not expire while its lock is valid.
        if: {completed: 0, deadLettered: 1}
      - wrong: The call succeeds, and the message is also dead-lettered.
        why: There is one copy of the message, and completing deletes it.
        if: {completed: 1, deadLettered: 1}
      - right: The call succeeds, and nothing is dead-lettered.
        why: A locked message does not expire. It would expire immediately if it were abandoned or its lock expired.
        if: {completed: 1, deadLettered: 0}
      - wrong: The call fails, and the message is redelivered.
        why: The lock is still valid at 40 seconds, and an expired message is never delivered.
        if: {runs: "> 1"}

  - id: topic-ttl-is-shorter
    rules: [SB-TTL-2]
    prompt: |-
      A topic's default time to live is 10 minutes. The default is one day for its subscription `audit`, and one minute for
      its subscription `live`. A message is sent with no time to live of its own.

      The receiver of `live` starts after five minutes, and the receiver of `audit` after an hour.

      Which receivers get the message?
    scenario:
      servicebus: {latency: 0}
      topics:
        news:
          defaultMessageTimeToLive: 10m
          subscriptions: {audit: {defaultMessageTimeToLive: 1d}, live: {defaultMessageTimeToLive: 1m}}
      producers: {app: {to: news, count: 1}}
      consumers: {audit: {from: news/audit, start: 1h}, live: {from: news/live, start: 5m}}
      until: 2h
    options:
      - right: Neither of the receivers
        why: >-
          Each copy uses the shorter of the topic's and the subscription's values: 10 minutes for `audit`, and 1 minute
          for `live`.
        if: {runs: 0}
      - wrong: Only the receiver of `audit`
        why: A subscription cannot increase the time to live that its topic allows.
        if: {entities: {news/audit: {runs: 1}, news/live: {runs: 0}}}
      - wrong: Only the receiver of `live`
        why: A subscription can have a shorter time to live than its topic. This copy expired after one minute.
        if: {entities: {news/audit: {runs: 0}, news/live: {runs: 1}}}
      - wrong: Both of the receivers
        why: The shorter value always applies.
        if: {runs: 2}

  - id: photo-jobs-vanish
    lesson: storage-queues
    case: photo-archive
    exams: [az-204]
    traps: [24]
    rules: [SQ-TTL-1, SQ-TTL-2, SQ-TTL-4, SQ-QUEUE-5]
    sources: [/rest/api/storageservices/put-message]
    prompt: |-
      The loader does not set a time to live. Jobs that have waited for more than a week are never handled, and are in no
      queue.

      You need to keep every job until it is handled.

      What should you do?
    options:
      - wrong: Increase the default time to live of the queue `scans`.
        why: A Storage queue has no such setting. The time to live is given with each send.
      - wrong: Enable dead-lettering of expired jobs.
        why: That is a Service Bus setting. An expired Storage queue message is deleted.
      - wrong: Send each job again weekly, as seven days is the limit.
        why: That limit was removed in API version 2017-07-29.
      - right: Send each job with a time to live of -1 second.
        why: Seven days is only the default. The value -1 means that the message never expires.

  - id: storage-expires-in-hand
    lesson: storage-queues
    exams: [az-204]
    rules: [SQ-TTL-4, SQ-TTL-6]
    sources: [/rest/api/storageservices/get-messages]
    prompt: >-
      A worker receives a Storage queue message one minute before its time to live ends. The visibility timeout is five
      minutes. The worker crashes, and restarts after ten seconds. What happens to the message?
    scenario:
      storage: {latency: 0}
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 1, timeToLive: 1m}}
      consumers: {worker: {from: jobs, work: 20s, visibilityTimeout: 5m}}
      faults: [{crash: worker, at: 5s, down: 10s}]
      until: 1h
    options:
      - wrong: It becomes visible again after five minutes.
        why: It expires after one minute, before the visibility timeout ends.
        if: {runs: 2, latencyMax: ">= 5m"}
      - wrong: It becomes visible again when the worker restarts.
        why: The service does not know about the crash, and keeps the message hidden.
        if: {runs: 2, latencyMax: "< 1m"}
      - right: It expires while it is still hidden.
        why: Receiving a Storage queue message does not stop or extend its time to live.
        if: {expired: 1, runs: 1}
      - wrong: It moves to another queue.
        why: The service never moves a message. Only a consumer moves one, for example to a poison queue.
        if: {deadLettered: 1}

  - id: az-keep-expired-quotes
    traps: [10]
    rules: [CLI-SB-4, SB-TTL-2, SB-TTL-3]
    sources: [/azure/service-bus-messaging/message-expiration, /cli/azure/servicebus/queue]
    prompt: |-
      A price is valid for three minutes after it is sent to the queue `prices`.

      You need to stop the delivery of older prices, and keep them for inspection.

      How should you complete the command?
    language: bash
    code: |
      az servicebus queue update --resource-group shop \
          --namespace-name northdepot --name prices \
          [[1]] PT3M [[2]]
    scenario:
      queues: {prices: {defaultMessageTimeToLive: PT3M, deadLetteringOnMessageExpiration: true}}
      producers: {shop: {to: prices, count: 1}}
      consumers: {worker: {from: prices, start: 4m}}
      until: 1h
    goal: {runs: 0, deadLettered: 1}
    blanks:
      - - right: --default-message-time-to-live
          why: Each message then expires three minutes after it is sent.
        - wrong: --lock-duration
          why: That is how long a receiver holds a message. It does not make a message expire.
          set: {queues.prices.defaultMessageTimeToLive: null, queues.prices.lockDuration: PT3M}
        - wrong: --duplicate-detection-history-time-window
          why: That is how long the broker remembers message IDs. It does not make a message expire.
          set: {queues.prices.defaultMessageTimeToLive: null}
      - - wrong: --max-delivery-count 1
          why: An expired message is not delivered, so this limit does not apply. The message is deleted.
          set: {queues.prices.deadLetteringOnMessageExpiration: null, queues.prices.maxDeliveryCount: 1}
        - wrong: --status ReceiveDisabled
          why: That stops the delivery of all messages. An expired message is still not dead-lettered.
          set: {queues.prices.deadLetteringOnMessageExpiration: null, queues.prices.status: ReceiveDisabled}
        - right: --enable-dead-lettering-on-message-expiration true
          why: An expired message then moves to the dead-letter queue. By default it is deleted.

version: 1
topic: time-to-live
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-expiration]
questions:
  - id: expired-by-default
    traps: [10]
    rules: [SB-TTL-1, SB-TTL-3, SB-CFG-4]
    prompt: >-
      A quote is sent with a time to live of five minutes, to a Service Bus queue with default settings. The first
      receiver starts ten minutes later. What becomes of the quote?
    scenario:
      servicebus: {latency: 0}
      queues: {quotes: {}}
      producers: {app: {to: quotes, count: 1, timeToLive: 5m}}
      consumers: {worker: {from: quotes, start: 10m}}
      until: 1h
    options:
      - wrong: It is moved to the dead-letter queue.
        why: That happens only if the queue has dead-lettering on expiration turned on.
        if: {deadLettered: 1}
      - right: It is discarded, and no copy is kept.
        why: Dead-lettering on expiration is off unless you turn it on.
        if: {expired: 1, runs: 0}
      - wrong: It is delivered, marked as expired.
        why: The broker does not hand out a message whose time has passed.
        if: {runs: 1}

  - id: queue-caps-message-ttl
    traps: [10]
    rules: [SB-TTL-2]
    prompt: >-
      A queue's default time to live is one hour. Does the proposal let a receiver that starts two hours after the
      send get the message from that queue?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {defaultMessageTimeToLive: 1h}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, start: 2h}}
      until: 3h
    goal: {completed: 1}
    proposals:
      - wrong: Send the message with a time to live of one day.
        why: The queue's default is also a ceiling. The day is silently cut to an hour.
        set: {producers.app.timeToLive: 1d}
      - right: Raise the queue's default to one day, and set nothing on the message.
        why: A message with no value of its own takes the queue's.
        set: {queues.jobs.defaultMessageTimeToLive: 1d}
      - wrong: Raise the queue's default to one day, and send the message with 90 minutes.
        why: The shorter of the two applies.
        set: {queues.jobs.defaultMessageTimeToLive: 1d, producers.app.timeToLive: 90m}
      - wrong: Turn on dead-lettering on expiration.
        why: The message is kept, but in the dead-letter queue, which this receiver does not read.
        set: {queues.jobs.deadLetteringOnMessageExpiration: true}

  - id: ttl-passes-under-lock
    rules: [SB-TTL-4]
    prompt: >-
      A message has 20 seconds left to live when a worker receives it with a one-minute lock. The queue dead-letters
      expired messages. The worker takes 40 seconds, and then calls complete. What happens?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {lockDuration: 1m, deadLetteringOnMessageExpiration: true}}
      producers: {app: {to: jobs, count: 1, timeToLive: 20s}}
      consumers: {worker: {from: jobs, work: 40s}}
    options:
      - wrong: The call fails, and the message is dead-lettered.
        why: The broker does not take a message from under a good lock.
        if: {completed: 0, deadLettered: 1}
      - wrong: The call succeeds, and a dead letter is made too.
        why: There is one copy of the message, and completing deletes it.
        if: {completed: 1, deadLettered: 1}
      - right: The call succeeds, and no dead letter is made.
        why: A locked message does not expire. It would expire at once if it were abandoned or its lock ran out.
        if: {completed: 1, deadLettered: 0}
      - wrong: The call fails, and the message is redelivered.
        why: The lock is still good at 40 seconds, and an expired message is never delivered.
        if: {runs: "> 1"}

  - id: topic-ttl-is-shorter
    rules: [SB-TTL-2]
    prompt: >-
      A topic's default time to live is 10 minutes. Its subscription `audit` has a default of one day, and its
      subscription `live` one minute. A message with no value of its own is sent. The reader of `live` starts five
      minutes later, and the reader of `audit` after an hour. Who gets the message?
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
      - right: Neither of the readers
        why: Each copy lives for the shorter of the topic's and the subscription's values, so 10 minutes and 1 minute.
        if: {runs: 0}
      - wrong: Only the reader of `audit`
        why: A subscription cannot lengthen the time that its topic allows.
        if: {entities: {news/audit: {runs: 1}, news/live: {runs: 0}}}
      - wrong: Only the reader of `live`
        why: A subscription can shorten the topic's time, and this one's minute has passed.
        if: {entities: {news/audit: {runs: 0}, news/live: {runs: 1}}}
      - wrong: Both of the readers
        why: The longer value never wins.
        if: {runs: 2}

  - id: photo-jobs-vanish
    case: photo-archive
    exams: [az-204]
    traps: [24]
    rules: [SQ-TTL-1, SQ-TTL-2, SQ-TTL-4, SQ-QUEUE-5]
    sources: [/rest/api/storageservices/put-message]
    prompt: >-
      The loader gives no time to live when it sends. Jobs that have waited for more than a week are never handled,
      and are in no queue. What is the fix?
    options:
      - wrong: Raise the default time to live of the queue `scans`.
        why: A Storage queue has no such setting. The time to live is given with each send.
      - wrong: Turn on dead-lettering of expired jobs.
        why: That is a Service Bus setting. An expired Storage message just vanishes.
      - wrong: Send each job again weekly, as seven days is the limit.
        why: That limit was lifted in API version 2017-07-29.
      - right: Send each job with a time to live of -1 second.
        why: Seven days is only the default. The value -1 means that the message never expires.

  - id: storage-expires-in-hand
    exams: [az-204]
    rules: [SQ-TTL-4, SQ-TTL-6]
    sources: [/rest/api/storageservices/get-messages]
    prompt: >-
      A Storage message has one minute left to live when a worker receives it, with a visibility timeout of five
      minutes. The worker crashes, and is back after ten seconds. What becomes of the message?
    scenario:
      storage: {latency: 0}
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 1, timeToLive: 1m}}
      consumers: {worker: {from: jobs, work: 20s, visibilityTimeout: 5m}}
      faults: [{crash: worker, at: 5s, down: 10s}]
      until: 1h
    options:
      - wrong: It reappears after five minutes.
        why: By then it has been gone for four.
        if: {runs: 2, latencyMax: ">= 5m"}
      - wrong: It reappears when the worker is back.
        why: The service knows nothing of the crash, and keeps the message hidden.
        if: {runs: 2, latencyMax: "< 1m"}
      - right: It expires while it is still hidden.
        why: Being received does not stop or extend a Storage message's time to live.
        if: {expired: 1, runs: 1}
      - wrong: It moves to a poison queue.
        why: The service moves nothing. Poison queues are made by consumers.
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

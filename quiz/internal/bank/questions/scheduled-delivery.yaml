version: 1
topic: scheduled-delivery
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-sequencing]
questions:
  - id: scheduled-joins-the-back
    rules: [SB-SCH-1, SB-SCH-3]
    prompt: >-
      At 09:00, message A is scheduled for 09:05. B is sent with no delay at 09:01, and C at 09:08. The queue has
      default settings. One receiver starts at 09:10, and receives one message at a time. In what order does it get
      them?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers:
        a: {to: jobs, count: 1, messageId: A, scheduledAt: 5m}
        others: {to: jobs, times: [1m, 8m], messageId: {cycle: [B, C]}}
      consumers: {worker: {from: jobs, start: 10m, work: 1s}}
    options:
      - wrong: A, B, C
        why: A was sent first, but it gets a new sequence number when it is enqueued at 09:05.
        if: {order: [A, B, C]}
      - right: B, A, C
        why: At its scheduled time, a message is added to the end of the queue, like a new message.
        if: {order: [B, A, C]}
      - wrong: B, C, A
        why: After 09:05, A is a normal message, and it is before C.
        if: {order: [B, C, A]}

  - id: python-cancel-reminder
    rules: [SB-SCH-1, SB-SCH-2]
    sources: [/azure/service-bus-messaging/message-sequencing, /python/api/azure-servicebus/azure.servicebus.servicebussender]
    prompt: |-
      You need to send a payment reminder tomorrow, and cancel it if the customer pays today.

      How should you complete the code?
    language: python
    code: |
      reminder = ServiceBusMessage(text, message_id=invoice_id)
      result = sender.[[1]](reminder, tomorrow_utc)

      # Later, when the payment arrives:
      sender.cancel_scheduled_messages([[2]])
    blanks:
      - - wrong: send_messages
          why: It has no argument for a time, and returns nothing that you can use to cancel.
        - wrong: defer_message
          why: Only a receiver can defer a message, and deferring has no delivery time.
        - right: schedule_messages
          why: It takes the time, and returns a list of sequence numbers.
      - - right: result
          why: A scheduled message is cancelled by its sequence number, so store that.
        - wrong: invoice_id
          why: The broker cannot cancel by message ID.
        - wrong: tomorrow_utc
          why: Many messages can be scheduled for the same time, so the time does not identify one.

  - id: delay-and-ttl-by-service
    lesson: visibility
    exams: [az-204]
    rules: [SB-TTL-6, SQ-TTL-1, SQ-VIS-2]
    sources: [/azure/service-bus-messaging/message-expiration, /rest/api/storageservices/put-message]
    prompt: >-
      At 09:00 a message is sent with a time to live of 30 minutes, to become available at 09:20. The first receiver
      starts at 09:40. What is the result for each service?
    scenario:
      servicebus: {latency: 0}
      storage: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, count: 1, delay: 20m, timeToLive: 30m}}
      consumers: {worker: {from: jobs, start: 40m}}
      until: 1h
    pairs:
      - item: Service Bus, with a scheduled time
        right: The receiver gets the message
        why: The time to live starts at the scheduled time, so the message expires at 09:50.
        if: {completed: 1}
      - item: Storage queue, with an initial visibility timeout
        right: The message has expired and was deleted
        why: The time to live starts at the send, so the message expired at 09:30.
        set: {queues.jobs.service: storage}
        if: {expired: 1}
      - wrong: The send was rejected
        why: Storage rejects a delay that is longer than the time to live. This delay is shorter.
        if: {sendFailed: 1}

  - id: retry-in-five-minutes
    traps: [7, 14]
    rules: [SB-LOCK-4, SB-SCH-1, SB-DEF-1]
    sources: [/azure/service-bus-messaging/message-sequencing, /azure/service-bus-messaging/message-transfers-locks-settlement]
    prompt: |-
      An AI model tells a handler to try again in five minutes. The queue has default settings.

      You need to have the job delivered again automatically, after at least five minutes.

      What should the handler do?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs, work: 1s}}
      until: 1h
    goal: {runs: 2, lastRunEnd: ">= 5m"}
    options:
      - wrong: Abandon the message, so that the broker waits.
        why: The broker does not wait. The job is delivered again immediately, until it is dead-lettered.
        set: {consumers.worker.handle: [{during: [0, 5m], then: fail}]}
      - right: Schedule a copy, and complete the original.
        why: The broker keeps the copy until its scheduled time, and the worker is free for other jobs.
        set: {consumers.worker.handle: [{during: [0, 5m], send: [{to: jobs, copy: true, delay: 5m}]}]}
      - wrong: Defer the message, and continue with the next.
        why: A deferred message has no delivery time. It waits until a receiver asks for it by sequence number.
        set: {consumers.worker.handle: [{during: [0, 5m], then: defer}]}
      - wrong: Do not settle it, so that its lock expires.
        why: >-
          The default lock duration is one minute, so it would be delivered again too early. Each expired lock also
          increases the delivery count.
        set: {consumers.worker.autoCompleteMessages: false, consumers.worker.handle: [{during: [0, 5m], then: ignore}]}

  - id: storage-thirty-day-delay
    lesson: visibility
    exams: [az-204]
    rules: [SQ-VIS-2, SQ-VIS-4]
    sources: [/rest/api/storageservices/put-message]
    prompt: A trial should end in 30 days, so an app makes this call to a Storage queue. What happens?
    language: csharp
    code: |
      await queue.SendMessageAsync("end-trial",
          visibilityTimeout: TimeSpan.FromDays(30),
          timeToLive: TimeSpan.FromDays(60));
    options:
      - wrong: It fails, because the time to live is too long.
        why: A time to live may be any positive length, or unlimited.
      - right: It fails, because the delay is too long.
        why: A visibility timeout is seven days at most. A Service Bus scheduled message can wait longer.
      - wrong: The message becomes visible after 30 days.
        why: That would work for a delay of up to seven days.
      - wrong: The message becomes visible after 7 days.
        why: A value that is out of range is rejected, not reduced.

version: 1
topic: deferral
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-deferral]
questions:
  - id: deferred-and-forgotten
    traps: [14]
    rules: [SB-DEF-1]
    prompt: >-
      A payment arrives before its order, so the handler defers it. The worker restarts, and continues to receive
      messages normally. The queue is in a Standard namespace, with default settings. Where is the payment a day later?
    scenario:
      servicebus: {latency: 0}
      queues: {steps: {}}
      producers: {shop: {to: steps, count: 1}}
      consumers: {worker: {from: steps, handle: [{when: sys.DeliveryCount = 1, then: defer}]}}
      faults: [{crash: worker, at: 10s, down: 10s}]
      until: 1d
    options:
      - right: Still in the queue, as a normal receive skips it
        why: A deferred message is never delivered again automatically. You must receive it by its sequence number.
        if: {runs: 1, pending: 1}
      - wrong: Handled, as it was delivered again when its lock expired
        why: Deferring settles the delivery, so there is no lock that can expire.
        if: {completed: 1}
      - wrong: Dead-lettered, as nobody asked for it in time
        why: Deferral has no time limit of its own.
        if: {deadLettered: 1}
      - wrong: Lost, as it was kept in the worker's memory
        why: The broker keeps the message. The worker kept only its sequence number.
        if: {pending: 0, completed: 0, deadLettered: 0}

  - id: python-fetch-deferred
    traps: [14]
    rules: [SB-DEF-1, SB-DEF-2]
    sources: [/azure/service-bus-messaging/message-deferral, /python/api/azure-servicebus/azure.servicebus.servicebusreceiver]
    prompt: |-
      You need to defer a workflow step that arrives too early, and handle it later.

      How should you complete the code?
    language: python
    code: |
      # The step is early:
      waiting[step] = message.[[1]]
      receiver.defer_message(message)

      # The earlier steps are done:
      for held in receiver.[[2]](waiting[step]):
          handle(held)
          receiver.complete_message(held)
    blanks:
      - - wrong: message_id
          why: The broker cannot fetch a message by the ID that the sender gave it.
        - right: sequence_number
          why: It is the only key by which a deferred message can be received.
        - wrong: lock_token
          why: The lock token is no longer valid after the message is deferred.
      - - wrong: receive_messages
          why: A normal receive skips deferred messages.
        - wrong: peek_messages
          why: Peeking shows a deferred message but does not lock it, so you could not complete it.
        - right: receive_deferred_messages
          why: It takes sequence numbers, and returns those messages with new locks.

  - id: lost-sequence-numbers
    rules: [SB-DEF-2, SB-PEEK-1, SB-PEEK-2]
    sources: [/azure/service-bus-messaging/message-deferral, /azure/service-bus-messaging/message-browsing]
    prompt: |-
      An app has lost the sequence numbers of the messages that it deferred.

      You need to find and handle one of these messages.

      Which four steps should you do, in order?
    steps:
      - right: Peek at the queue to find a message whose state is deferred
        why: Peeking returns deferred messages too.
      - right: Receive that message by its sequence number
        why: This locks it. A peeked message cannot be settled.
      - right: Do the work that the message asks for
        why: The work comes before settling, so that a crash loses nothing.
      - right: Complete the message
        why: This removes it from the queue.
      - wrong: Open a receiver on the dead-letter queue
        why: Deferred messages stay in the main queue.
      - wrong: Abandon the message to make it active again
        why: A deferred message that you abandon stays deferred.

  - id: deferred-does-not-block
    rules: [SB-DEF-1, SB-ORD-4]
    prompt: >-
      A queue holds A, B and C. One receiver receives them one at a time. It defers A, and completes every other
      message. It never receives by sequence number. Which messages does it receive, in order?
    scenario:
      servicebus: {latency: 0}
      queues: {steps: {}}
      producers: {app: {to: steps, count: 3, messageId: {cycle: [A, B, C]}}}
      consumers: {worker: {from: steps, work: 1s, handle: [{when: "sys.MessageId = 'A' AND sys.DeliveryCount = 1", then: defer}]}}
      until: 1h
    options:
      - wrong: A, B, C, A
        why: Deferring does not move a message to the end of the queue. A normal receive skips it.
        if: {order: [A, B, C, A]}
      - wrong: A, A, B, C
        why: That happens when a message is abandoned.
        if: {order: [A, A, B, C]}
      - wrong: Only A
        why: Deferral lets the receiver continue with later messages.
        if: {order: [A]}
      - right: A, B, C
        why: A is deferred, and does not block the others. It is still in the queue afterwards.
        if: {order: [A, B, C]}

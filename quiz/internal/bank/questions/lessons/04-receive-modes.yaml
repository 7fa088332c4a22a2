version: 1
topic: receive-modes
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-transfers-locks-settlement]
questions:
  - id: advert-never-twice
    traps: [5, 6]
    rules: [SB-RECV-2, SB-RECV-4, SB-DUP-5]
    prompt: >-
      For each message in a queue, a worker sends an advertisement to a customer's phone. The worker sometimes crashes. A
      missed advertisement is acceptable. You need to ensure that no message is handled twice. What should you use?
    scenario:
      servicebus: {latency: 0}
      queues: {adverts: {}}
      producers: {shop: {to: adverts, count: 1}}
      consumers: {worker: {from: adverts, work: 5s}}
      faults: [{crash: worker, at: 4s, down: 5s}]
    goal: {runs: 1}
    options:
      - wrong: Peek-lock, and complete each message after the work
        why: After a crash between the work and the call to complete, the message is delivered again.
      - wrong: Peek-lock, on a queue with duplicate detection
        why: Duplicate detection drops a second send. It does not stop a second delivery of one message.
        set: {queues.adverts.requiresDuplicateDetection: true}
      - right: Receive-and-delete
        why: The broker deletes the message as it delivers it, so it is handled at most once.
        set: {consumers.worker.mode: receive-and-delete}
      - wrong: Peek-lock, with a second worker on the queue
        why: The second worker gets the message when the lock expires, and repeats the work.
        set: {consumers.worker.instances: 2}

  - id: which-handler-can-repeat
    traps: [6]
    rules: [SB-RECV-4]
    prompt: >-
      A worker in peek-lock receives the message "parcel 17 has arrived". You need a handler that gives the right result
      even if this message is delivered twice. What can the handler safely do?
    options:
      - wrong: Add 1 to the number of parcels that have arrived.
        why: A second delivery adds 1 again, so the number is too high.
      - right: Set the status of parcel 17 to "arrived".
        why: This is idempotent. The second run sets the same value, and changes nothing.
      - wrong: Insert a row for the arrival, with a new random ID.
        why: A second delivery makes another ID, so there are two rows. The parcel's number would be a safe key.
      - wrong: Send an email to the customer.
        why: A second delivery sends a second email, unless you record the first and check that record.

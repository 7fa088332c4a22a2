version: 1
topic: message-size
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-quotas]
questions:
  - id: largest-that-fits
    lesson: storage-queues
    exams: [az-204]
    traps: [2, 3]
    rules: [SB-TIER-4, SQ-SIZE-1, SQ-SIZE-2]
    sources: [/azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted, /azure/service-bus-messaging/service-bus-quotas]
    prompt: An app has message bodies of 40 KB, 60 KB, 200 KB, 900 KB and 20 MB. Which is the largest that each queue accepts?
    scenario:
      queues: {files: {}}
      producers: {app: {to: files, every: 1m, count: 5, size: {cycle: [40KB, 60KB, 200KB, 900KB, 20MB]}}}
    pairs:
      - item: A Storage queue, with Base64 encoding
        right: 40 KB
        why: Base64 makes the data a third larger, so only 48 KB of data fits in the limit of 64 KB.
        set: {queues.files.service: storage, producers.app.encoding: base64}
        if: {acknowledged: 1}
      - item: A Storage queue, with plain text
        right: 60 KB
        why: A Storage message is 64 KB at most.
        set: {queues.files.service: storage}
        if: {acknowledged: 2}
      - item: Service Bus Basic
        right: 200 KB
        why: Basic allows 256 KB.
        set: {servicebus.tier: basic}
        if: {acknowledged: 3}
      - item: Service Bus Standard
        right: 200 KB
        why: Standard has the same limit as Basic, 256 KB.
        if: {acknowledged: 3}
      - item: Service Bus Premium, with default settings
        right: 900 KB
        why: The default limit is 1 MB. You can increase it to 100 MB for a queue or topic.
        set: {servicebus.tier: premium}
        if: {acknowledged: 4}
      - wrong: 20 MB
        why: That needs a Premium queue whose maximum message size has been increased.
        if: {acknowledged: 5}

  - id: small-and-large-on-standard
    traps: [3]
    rules: [SB-TIER-4, SB-ERR-1, SB-MSG-1]
    prompt: >-
      An app sends three messages, one at a time, to a Service Bus queue in the Standard tier. They are 20 bytes, 100 KB
      and 300 KB. What happens?
    scenario:
      queues: {files: {}}
      producers: {app: {to: files, every: 1s, count: 3, size: {cycle: [20, 100KB, 300KB]}}}
    options:
      - wrong: One is stored, and the other two are rejected.
        why: There is no minimum size. 64 KB is the maximum for Storage queues, not a minimum for Service Bus.
        if: {pending: 1, sendFailed: 2}
      - wrong: Two are stored, and the largest is moved to a separate queue.
        why: A message that is too large is rejected, so it is not stored anywhere, not even in the dead-letter queue.
        if: {pending: 2, deadLettered: 1}
      - wrong: All are stored, with the largest split in two.
        why: Neither the broker nor the client splits a message.
        if: {sendFailed: 0, pending: ">= 3"}
      - right: Two are stored, and the send of the largest one fails.
        why: Standard allows 256 KB, including the properties. The third send fails with `MessageSizeExceeded`, and is not retried.
        if: {pending: 2, sendFailed: 1}

  - id: video-too-large
    check: claim-check
    traps: [2, 3]
    rules: [SB-TIER-4, SQ-SIZE-1, SQ-SIZE-5]
    sources: [/azure/architecture/patterns/claim-check, /azure/service-bus-messaging/service-bus-quotas]
    prompt: |-
      Users upload videos of about 400 MB. For each video, an app sends one job to a Service Bus queue.

      You need to make each video available to the worker that receives its job.

      How should you send the video?
    scenario:
      servicebus: {tier: premium}
      queues: {jobs: {}}
      producers: {api: {to: jobs, count: 1, size: 400MB}}
      consumers: {worker: {from: jobs}}
    goal: {completed: 1}
    options:
      - right: As a blob in a storage account, with its address in the message
        why: This is the claim-check pattern. The message is small, and the worker downloads the video.
        set: {producers.api.claimCheck: {above: 256KB}}
      - wrong: In the message, on Premium with the largest message size
        why: A Premium message is at most 100 MB.
        set: {queues.jobs.maxMessageSizeInKilobytes: 102400}
      - wrong: In a Storage queue, with its ID in the job's message
        why: A Storage queue can hold terabytes in total, but each message is at most 64 KB.
        set: {queues.jobs.service: storage}
      - wrong: In the message, on Premium with more capacity added
        why: More capacity (messaging units) handles more messages each second. The size limit stays the same.
        set: {servicebus.messagingUnits: 16}

  - id: contract-what-to-send
    check: claim-check
    rules: [SB-TIER-4, SB-LIM-1, SQ-SIZE-1, SQ-SIZE-5]
    sources: [/azure/architecture/patterns/claim-check, /azure/service-bus-messaging/service-bus-quotas]
    prompt: |-
      A web API accepts contracts of up to 300 MB. For each contract, it sends a request to a Service Bus queue in the
      Standard tier.

      You need to let a worker read a contract of any allowed size.

      What should the API put in each request?
    options:
      - wrong: The ID of a Storage queue message that holds the contract
        why: A Storage queue message is at most 64 KB. That is even less than the 256 KB that the Standard tier allows.
      - wrong: The contract, divided among the message's properties
        why: Properties count toward the size of the message, and together they are at most 64 KB.
      - wrong: The contract itself, compressed with gzip
        why: Compression cannot reliably reduce 300 MB to 256 KB.
      - right: The address of a blob that holds the contract
        why: This is the claim-check pattern. An address is small enough for every tier, for a contract of any size.

  - id: claim-check-steps
    lesson: receive-modes
    rules: [SQ-SIZE-5, SB-RECV-4]
    sources: [/azure/architecture/patterns/claim-check, /azure/service-bus-messaging/message-transfers-locks-settlement]
    prompt: |-
      You send a large file to one worker by using the claim-check pattern.

      You need to make sure that a crash never loses a queued file, and that no message refers to a missing blob.

      Which six steps should happen, in order?
    steps:
      - right: Upload the file as a blob
        why: A worker may receive the message immediately, so the blob must exist first.
      - right: Send a message with the blob's address
        why: The message is the claim check.
      - right: Receive the message in peek-lock
        why: The message stays in the queue until the work is done.
      - right: Download the blob and process it
        why: The broker never sees the file.
      - right: Complete the message
        why: After this, the message cannot be delivered again.
      - right: Delete the blob
        why: If you delete it earlier, it could be missing when the message is delivered again.
      - wrong: Receive the message in receive-and-delete
        why: A crash during the work would then leave the file unprocessed.

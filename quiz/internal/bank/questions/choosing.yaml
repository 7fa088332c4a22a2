version: 1
topic: choosing
exams: [az-204]
sources: [/azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted]
cases:
  - id: photo-archive
    title: A museum's photo archive
    text: |
      A museum is digitizing its archive. Each scanned photo is a blob of about 30 MB, and needs one processing job.

      - A loader, written in C# with `Azure.Storage.Queues`, adds the jobs to the Storage queue `scans`. A job is 4 KB
        of JSON that includes the blob's address.
      - Another app handles the jobs, much more slowly. Up to 100 million jobs may be waiting, some of them for a month.
      - Jobs may be handled in any order, and it is safe to handle one twice. No job may be lost.
      - The loader signs in with a managed identity, and must have no more rights than it needs.
  - id: contract-review
    title: A contract review service
    text: |
      A law firm's web API accepts contracts of up to 300 MB, and a language model analyzes them.

      - The API sends one request for each contract to the queue `contracts`, in a Standard namespace. The queue has
        no sessions, a lock duration of one minute and a maximum delivery count of 10.
      - Python workers receive the requests. An analysis takes from 2 to 12 minutes, and a crash must not lose one.
      - A password-protected file can never be analyzed. Its request must leave the queue immediately, and be kept
        with an explanation, so that operators can send it again later.
      - The API sends a request again if its send times out. An analysis is expensive, so this must not cause a second
        one. A client may upload a new revision of a contract at any time, and each revision needs its own analysis.
  - id: parcel-network
    title: A parcel network
    text: |
      A courier's scanners send a message to the Service Bus topic `scans` each time that a parcel is scanned.
      `SessionId` is the parcel number.

      - Tracking needs every scan, and must apply each parcel's scans in order.
      - Customs needs the international scans, and no others.
      - Scanners are carried in vans and sometimes stolen. A scanner must be able to send scans and do nothing else.
      - If the Azure region is lost, no scan that was acknowledged may be lost with it.
questions:
  - id: clinic-deciding-need
    check: why-service-bus
    traps: [1]
    rules: [SB-CMP-1, SB-CMP-3, CH-PICK-6]
    prompt: |-
      A clinic will send its test results to workers through a queue.

      You need to choose between Storage queues and Service Bus.

      Which requirement can only Service Bus meet?
    options:
      - right: Each patient's results are handled in the order sent.
        why: >-
          Service Bus sessions guarantee the order. A Storage queue is usually first in, first out (FIFO), but does not
          guarantee it.
      - wrong: A result is delivered again if its worker crashes.
        why: Both services deliver a message again if its worker does not finish it.
      - wrong: A result can be delayed for an hour after it is sent.
        why: Both services can delay a message.
      - wrong: Results can wait for two days while no worker is running.
        why: Both services store messages until a worker receives them.

  - id: chores-to-hand-over
    check: why-service-bus
    traps: [23]
    rules: [CH-PICK-5, CH-PICK-7, CH-PICK-10, SB-CMP-3]
    prompt: A team uses a Storage queue, and has written its own code for four tasks. Which task would Service Bus do automatically?
    options:
      - wrong: Checking that each message is valid JSON
        why: Neither service reads the content of a message.
      - right: Separating the messages that always fail
        why: Service Bus moves such a message to a dead-letter queue automatically. With a Storage queue, your code must do it.
      - wrong: Skipping work that a crashed worker had finished
        why: Both services can deliver a message again, so your code must still recognize work that is already done.
      - wrong: Storing 500 MB attachments as blobs
        why: That is above the message size limit of every Service Bus tier, so you still need the blobs.

  - id: invoices-outgrow-storage
    check: why-service-bus
    traps: [2]
    rules: [CH-PICK-9, CH-PICK-1, CH-PICK-2, SB-CMP-3]
    prompt: An invoicing system uses a Storage queue. Which new requirement is a reason to move it to Service Bus?
    options:
      - wrong: The queue must hold 150 GB of invoices.
        why: That is a reason to keep the Storage queue. A Service Bus queue holds at most 80 GB.
      - wrong: A worker must save its progress in the message.
        why: That is a reason to keep the Storage queue. Only Storage can update the body of a message in the queue.
      - right: An invoice of 150 KB must fit in one message.
        why: A Storage queue message is at most 64 KB. Every Service Bus tier allows 256 KB.
      - wrong: Ten workers must share the invoices among them.
        why: With both services, several workers can share one queue.

  - id: need-to-service
    rules: [CH-CMP-7, CH-CMP-11, CH-CMP-16, CH-CMP-3, SB-CMP-3]
    prompt: |-
      You need to choose a queue service for each of five requirements.

      Which service can meet each requirement?
    pairs:
      - item: Send three messages in one transaction
        right: Service Bus only
        why: Storage queues have no transactions.
      - item: Wait on an empty queue without polling
        right: Service Bus only
        why: A receive from an empty Storage queue returns immediately, with no messages.
      - item: Update the text of a message in the queue
        right: Storage queues only
        why: The Update Message operation replaces the text.
      - item: Keep 500 GB in one queue
        right: Storage queues only
        why: A Service Bus queue holds at most 80 GB.
      - item: Read a message without receiving it
        right: Either service
        why: Both can peek.

  - id: cheapest-tier-for-topics
    exams: [az-204, ai-200]
    traps: [20]
    rules: [SB-TIER-2, SB-TIER-4]
    sources: [/azure/service-bus-messaging/service-bus-premium-messaging, /azure/service-bus-messaging/service-bus-quotas]
    prompt: |-
      Three services must each get every message, and one of them needs sessions. Messages are 20 KB, and there are few of
      them. No private network is required.

      You need to meet these requirements at the lowest cost.

      What should you use?
    options:
      - wrong: Service Bus Basic
        why: Basic has queues only, and no sessions.
      - wrong: Service Bus Premium
        why: It has the features, but you would pay for dedicated capacity that you do not need.
      - wrong: Azure Queue Storage
        why: It has neither publish/subscribe nor sessions.
      - right: Service Bus Standard
        why: It is the lowest tier with topics and sessions.

  - id: lowest-tier-for-feature
    lesson: time
    exams: [az-204, ai-200]
    traps: [20]
    rules: [SB-TIER-1, SB-TIER-2, SB-TIER-3, SB-TIER-4]
    sources: [/azure/service-bus-messaging/service-bus-premium-messaging, /azure/service-bus-messaging/service-bus-quotas]
    prompt: |-
      You need to choose the lowest Service Bus tier for each of five requirements.

      Which tier should you use for each?
    pairs:
      - item: Scheduled messages on a queue
        right: Basic
        why: Every tier can schedule.
      - item: Duplicate detection
        right: Standard
        why: Basic does not have it. Basic also has no topics, sessions, transactions or autoforwarding.
      - item: Autoforwarding
        right: Standard
        why: Basic cannot forward.
      - item: A message of 5 MB
        right: Premium
        why: Basic and Standard allow at most 256 KB.
      - item: A private endpoint, for access from a private network
        right: Premium
        why: Virtual network integration is a Premium feature.

  - id: resent-orders-service
    traps: [20]
    rules: [CH-PICK-7, SB-TIER-2, SQ-PUT-3]
    prompt: |-
      Shop terminals with poor network connections sometimes send an order twice, with the same order number.

      You need to make the queue discard the second copy.

      Does the proposal meet the goal?
    proposals:
      - wrong: Use a Storage queue, with the order number in the message.
        why: Storage gives every message a new ID, and never compares messages.
      - wrong: Use a Basic Service Bus queue, with the order number as `MessageId`.
        why: The ID is right, but Basic has no duplicate detection.
      - right: Use a Standard queue with duplicate detection, and the order number as `MessageId`.
        why: The broker discards a message whose ID it has already seen in the detection window.
      - right: Use a Premium queue with duplicate detection, and the order number as `MessageId`.
        why: It costs more than Standard, and it meets the goal too.

  - id: both-services-can
    lesson: storage-queues
    rules: [SB-CMP-3, CH-CMP-6, CH-CMP-2]
    prompt: Which two features do both Storage queues and Service Bus queues have?
    options:
      - right: Authorizing callers with Microsoft Entra ID
        why: Each has built-in data roles for senders and receivers.
      - wrong: Sending several messages in one call
        why: A Storage queue accepts one message in each request.
      - wrong: Receiving and deleting a message in one call
        why: On Storage, deleting is always a second request.
      - wrong: Attaching custom properties to a message
        why: A Storage message is only text, with fields that the service sets.
      - right: Receiving several messages in one call
        why: Storage returns up to 32, and Service Bus has batch receive.

  - id: two-reasons-for-storage
    rules: [CH-PICK-1, CH-PICK-2, CH-CMP-21, CH-CMP-13]
    prompt: |-
      You design a system that processes videos through a queue.

      You need to choose between Storage queues and Service Bus.

      Which two requirements are reasons to choose Storage queues?
    options:
      - right: A worker records each finished step in the job's message.
        why: A worker can update a Storage queue message. If the worker crashes, the next worker continues from that step.
      - wrong: Partners must connect with a protocol other than HTTP.
        why: Storage queues support only HTTP and HTTPS. Service Bus also supports AMQP.
      - right: One queue may have to hold a terabyte of jobs.
        why: A Service Bus queue holds 80 GB at most.
      - wrong: A second team will soon need a copy of each job.
        why: That is publish/subscribe, which needs a Service Bus topic.
      - wrong: A job's description can be as large as 100 KB.
        why: A Storage queue message is at most 64 KB.

  - id: photo-why-storage
    lesson: storage-queues
    case: photo-archive
    traps: [2]
    rules: [CH-PICK-1, SB-TIER-6, SQ-CAP-1]
    prompt: A colleague suggests replacing `scans` with one Service Bus queue. Which fact makes that impossible?
    options:
      - right: The number of jobs that may be waiting
        why: A hundred million jobs of 4 KB are about 380 GB, and a Service Bus queue holds 80 GB at most.
      - wrong: The length of time that a job may wait
        why: In the Standard and Premium tiers, a message can have an unlimited time to live.
      - wrong: The size of each of the scanned photos
        why: The photos are blobs. The queue holds only their addresses.
      - wrong: The use of a managed identity
        why: Service Bus accepts managed identities too.

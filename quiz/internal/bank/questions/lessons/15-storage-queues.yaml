version: 1
topic: storage-basics
exams: [az-204]
questions:
  - id: support-page-shows-next-jobs
    traps: [22]
    rules: [SQ-NET-2, SQ-NET-3, SQ-PEEK-2, SQ-GET-3]
    sources: [/dotnet/api/azure.storage.queues.queueclient]
    prompt: |-
      Workers take jobs from a Storage queue.

      You need to show the text of the next ten jobs on a support page, without delaying any job.

      Which method of `QueueClient` should you call?
    options:
      - wrong: "`ReceiveMessagesAsync`"
        why: It hides the ten jobs from the workers, for 30 seconds by default.
      - wrong: "`GetPropertiesAsync`"
        why: It gives the approximate number of messages, and not their text.
      - right: "`PeekMessagesAsync`"
        why: It reads up to 32 visible messages, and changes nothing.
      - wrong: "`SendMessageAsync`"
        why: It adds a message, and reads none.

  - id: invoice-too-large-as-base64
    traps: [2]
    rules: [SQ-SIZE-1, SQ-SIZE-2, SQ-SIZE-5]
    sources: [/azure/storage/queues/storage-queues-introduction, /rest/api/storageservices/put-message]
    prompt: |-
      An app sends PDF files of 60 KB to a Storage queue, encoded as Base64. Every send is rejected.

      You need to get the files to the worker.

      What should you do?
    scenario:
      queues: {invoices: {service: storage}}
      producers: {shop: {to: invoices, count: 1, size: 60KB, encoding: base64}}
      consumers: {worker: {from: invoices}}
      until: 1m
    goal: {completed: 1}
    options:
      - wrong: Send each file with a time to live of -1.
        why: That stops a message from expiring. These messages are too large to be stored.
        set: {producers.shop.timeToLive: never}
      - wrong: Let the client retry each send ten times.
        why: The message is too large on every attempt.
        set: {producers.shop.clientRetryOptions: {maxRetries: 10}}
      - wrong: Give the app the role Storage Queue Data Contributor.
        why: No role raises the limit of 64 KB.
        set: {producers.shop.access: [{role: Storage Queue Data Contributor}]}
      - right: Store each file as a blob, and send its address.
        why: Base64 turns 60 KB into 80 KB, and the limit is 64 KB. A claim check keeps the message small.
        set: {producers.shop.claimCheck: {above: 48KB}}

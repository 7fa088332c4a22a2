version: 1
topic: storage-basics
exams: [az-204]
sources: [/azure/storage/queues/storage-queues-introduction]
questions:
  - id: storage-queue-address
    rules: [SQ-ACC-1]
    prompt: The storage account `northdepot` has a queue named `pickups`. What is the queue's URL?
    options:
      - wrong: "`https://pickups.queue.core.windows.net/northdepot`"
        why: The host names the account, which is unique across Azure. A queue's name is unique only in its account.
      - right: "`https://northdepot.queue.core.windows.net/pickups`"
        why: The host has the account's name and the service. The path is the queue's name.
      - wrong: "`https://northdepot.servicebus.windows.net/pickups`"
        why: That is the form for a queue in a Service Bus namespace.
      - wrong: "`https://northdepot.blob.core.windows.net/queues/pickups`"
        why: Queues have an endpoint of their own, and are not kept in a blob container.

  - id: valid-queue-names
    rules: [SQ-NAME-1, SQ-NAME-2]
    sources: [/rest/api/storageservices/naming-queues-and-metadata]
    prompt: Which two can be the name of a Storage queue?
    options:
      - {wrong: "`image--jobs`", why: A name cannot have two hyphens in a row.}
      - {right: "`2030-orders`", why: A name may start with a digit.}
      - {wrong: "`image_jobs`", why: "Underscores are not allowed, although Service Bus allows them."}
      - {wrong: "`ImageJobs`", why: Capital letters are not allowed.}
      - {right: "`image-jobs-2`", why: "Lowercase letters, digits and single hyphens are allowed."}
      - {wrong: "`q1`", why: A name needs 3 to 63 characters.}

  - id: count-is-approximate
    traps: [24]
    rules: [SQ-CNT-1, SQ-CNT-2]
    sources: [/rest/api/storageservices/get-queue-metadata]
    prompt: >-
      You add ten messages to a Storage queue. A worker receives four, and deletes one of them. The other three are
      still hidden. Which value of `ApproximateMessagesCount` is guaranteed?
    options:
      - wrong: Exactly nine
        why: Nine is the true count, but the service may report more.
      - wrong: Exactly six
        why: Six are visible, but the count includes hidden messages too.
      - wrong: Six or fewer
        why: Receiving does not remove a message, and the value is never below the true count.
      - right: Nine or more
        why: Hidden messages are still in the queue. The value is never below the true count, but may be above it.

  - id: dequeue-count-after-peeks
    lesson: visibility
    traps: [22]
    rules: [SQ-DQ-1, SQ-PEEK-2, SQ-VIS-6]
    sources: [/rest/api/storageservices/get-messages, /rest/api/storageservices/peek-messages]
    prompt: >-
      A tool peeks at a new Storage queue message twice. Worker A then receives it, and crashes. After the visibility
      timeout, worker B receives it. What `DequeueCount` does B see?
    options:
      - {wrong: "1", why: "That is what A saw. The count includes the current receive."}
      - {wrong: "3", why: An expired visibility timeout does not increase the count.}
      - {right: "2", why: "Each receive adds one, starting with A's. Peeks and timeouts add nothing."}
      - {wrong: "4", why: Peeking does not change a message.}

  - id: two-workers-one-receipt
    lesson: visibility
    traps: [22]
    rules: [SQ-VIS-6, SQ-POP-2, SQ-POP-4]
    sources: [/rest/api/storageservices/get-messages, /rest/api/storageservices/delete-message2]
    prompt: |-
      Worker A receives a Storage queue message with a visibility timeout of 30 seconds. It works for 40 seconds, and then
      tries to delete the message. Worker B polls every second with the same timeout. It works for 20 seconds, and then
      tries to delete the message.

      Which four events happen, in order?
    scenario:
      storage: {latency: 0}
      queues: {jobs: {service: storage}}
      producers: {app: {to: jobs, count: 1}}
      consumers:
        worker-a: {from: jobs, work: 40s, start: 1s}
        worker-b: {from: jobs, work: 20s, start: 1500ms}
    steps:
      - right: The message becomes visible while A works
        why: The timeout expires at 30 seconds, and A is not told.
        event: {event: release}
      - right: B receives the message
        why: B gets a new pop receipt, so A's pop receipt becomes invalid.
        event: {event: run, consumer: worker-b}
      - right: A's delete fails
        why: At 40 seconds, A's receipt is no longer the newest.
        event: {event: lock-lost, consumer: worker-a}
      - right: The message is removed from the queue
        why: At about 50 seconds, B deletes it with the newest receipt. The work has been done twice.
        event: {event: complete}
      - wrong: B's delete fails
        why: A's failed delete changed nothing, so B's pop receipt is still valid.
        event: {event: lock-lost, consumer: worker-b}

  - id: python-never-expire
    traps: [24]
    rules: [SQ-TTL-1, SQ-TTL-2, SQ-TTL-3, SQ-QUEUE-5]
    sources: [/rest/api/storageservices/put-message, /python/api/azure-storage-queue/azure.storage.queue.queueclient]
    prompt: |-
      `queue` is a Storage `QueueClient`.

      You need to send a message that is visible immediately and never expires.

      How should you complete the code?
    language: python
    code: |
      queue.send_message("renew-permit", [[1]]=[[2]])
    blanks:
      - - {right: time_to_live, why: Each message has its own time to live. A Storage queue has no setting for it.}
        - {wrong: visibility_timeout, why: "On a send, that delays the message."}
        - {wrong: timeout, why: That limits how long the request may take.}
      - - {wrong: "0", why: The service rejects a time to live of zero.}
        - {wrong: None, why: "That leaves the default, which is seven days."}
        - {right: "-1", why: This value means that the message never expires.}

  - id: az-first-storage-message
    traps: [25]
    rules: [CLI-SQ-1, SQ-ACC-1, SQ-QUEUE-2]
    sources: [/azure/storage/queues/storage-queues-introduction, /cli/azure/storage/message]
    prompt: |-
      You have an empty resource group.

      You need to add a test message to a new Storage queue by using the Azure CLI.

      Which three commands should you run, in order?
    steps:
      - right: "`az storage account create`"
        why: A Storage queue belongs to a storage account.
      - right: "`az storage queue create`"
        why: The queue must exist before you add a message.
      - right: "`az storage message put`"
        why: This adds the text of `--content` to the queue.
      - wrong: "`az storage container create`"
        why: A container holds blobs. A queue is not in a container.
      - wrong: "`az servicebus namespace create`"
        why: A namespace holds Service Bus queues, not Storage queues.

  - id: az-look-at-storage-messages
    traps: [22]
    rules: [CLI-SQ-1, SQ-PEEK-2, SQ-GET-3]
    sources: [/cli/azure/storage/message, /rest/api/storageservices/peek-messages]
    prompt: |-
      Workers are reading the Storage queue `jobs`.

      You need to see the text of the next message, without hiding it from the workers.

      Which Azure CLI command should you run?
    options:
      - wrong: "`az storage message get`"
        why: That receives the message, so it is hidden from the workers for 30 seconds by default.
      - wrong: "`az storage queue list`"
        why: That lists the queues of the account. It shows no messages.
      - wrong: "`az storage queue metadata show`"
        why: That shows the queue's own names and values. It shows no messages.
      - right: "`az storage message peek`"
        why: Peeking returns the message and does not change it.

  - id: az-delay-storage-message
    lesson: visibility
    rules: [CLI-SQ-3, SQ-VIS-2, SQ-TTL-1]
    sources: [/cli/azure/storage/message, /rest/api/storageservices/put-message]
    prompt: |-
      A script adds a reminder to the Storage queue `jobs`.

      You need to make sure that no worker receives the reminder for ten minutes.

      How should you complete the command?
    language: bash
    code: |
      az storage message put --account-name northdepot \
          --queue-name jobs --content "remind" [[1]]
    scenario:
      queues: {jobs: {service: storage}}
      producers: {script: {to: jobs, count: 1}}
      consumers: {worker: {from: jobs}}
    goal: {completed: 1, lastRunEnd: ">= 10m"}
    blanks:
      - - wrong: --time-to-live 600
          why: The message is visible immediately, and expires after ten minutes.
          set: {producers.script.timeToLive: 600s}
        - wrong: --visibility-timeout 10
          why: The value is in seconds, so the message is hidden for only ten seconds.
          set: {producers.script.delay: 10s}
        - right: --visibility-timeout 600
          why: When you add a message, the visibility timeout delays it. The value is in seconds.
          set: {producers.script.delay: 600s}
        - wrong: --timeout 600
          why: That limits how long the request may take. The message is visible immediately.

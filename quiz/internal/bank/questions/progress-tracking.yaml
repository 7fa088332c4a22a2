version: 1
topic: progress-tracking
exams: [az-204]
sources: [/rest/api/storageservices/update-message]
questions:
  - id: render-resumes
    rules: [SQ-UPD-1, SQ-UPD-2, CH-PICK-2]
    prompt: |-
      A Storage queue message starts a job of ten steps, each of one minute. The worker receives it with a visibility
      timeout of two minutes. After each step, it updates the message with the number of finished steps and another two
      minutes.

      The worker crashes in the middle of the eighth step. Another worker receives the message, and continues after the last
      finished step.

      How much work is done twice?
    scenario:
      storage: {latency: 0}
      queues: {renders: {service: storage}}
      producers: {studio: {to: renders, count: 1}}
      consumers: {farm: {from: renders, instances: 2, work: 10m, visibilityTimeout: 2m, checkpointEvery: 1m}}
      faults: [{crash: farm, instance: 1, at: 7m30s, down: 1h}]
    options:
      - wrong: Seven and a half minutes
        why: An update is stored immediately. It stays when the visibility timeout expires.
        if: {workRedone: ["> 7m", "< 8m"]}
      - right: Half a minute
        why: The message has the text of its last update, so only the unfinished step is repeated.
        if: {workRedone: ["> 28s", "< 32s"]}
      - wrong: Two minutes
        why: The visibility timeout decides when the second worker can start. It does not decide which step is next.
        if: {workRedone: ["> 110s", "< 130s"]}
      - wrong: None at all
        why: The work since the last update was not recorded.
        if: {workRedone: 0}

  - id: csharp-stale-pop-receipt
    traps: [22]
    rules: [SQ-POP-1, SQ-POP-2, SQ-NET-4]
    prompt: This is the queue's only worker, and each step takes a few seconds. The delete always fails. Why?
    language: csharp
    code: |
      QueueMessage job = await queue.ReceiveMessageAsync();
      Resize(job);
      await queue.UpdateMessageAsync(job.MessageId,
          job.PopReceipt, "resized", TimeSpan.FromMinutes(2));
      Publish(job);
      await queue.DeleteMessageAsync(job.MessageId, job.PopReceipt);
    options:
      - right: The update replaced the pop receipt.
        why: >-
          Each update returns a new pop receipt, and the old one becomes invalid. Delete with the `PopReceipt` that the
          update returned.
      - wrong: The update replaced the message ID.
        why: A message's ID never changes.
      - wrong: The update hid the message from deletes.
        why: A hidden message can be deleted. Workers normally delete a message while it is hidden.
      - wrong: The update already removed the message.
        why: An update changes the message, and does not remove it.

  - id: csharp-update-without-timeout
    rules: [SQ-NET-4, SQ-VIS-3, SQ-UPD-1]
    sources: [/dotnet/api/azure.storage.queues.queueclient.updatemessageasync, /rest/api/storageservices/update-message]
    prompt: >-
      A worker received `job` with a visibility timeout of ten minutes. One minute later it makes this call. When can
      another worker receive the message?
    language: csharp
    code: |
      await queue.UpdateMessageAsync(
          job.MessageId, job.PopReceipt, "step 1 done");
    options:
      - wrong: In 30 seconds
        why: That is the default for a receive, not for an update.
      - wrong: In nine minutes
        why: An update does not keep the time that was left. It replaces it.
      - right: Immediately
        why: >-
          Every update sets a new visibility timeout, and this method's default is zero. Pass a timeout to keep the
          message hidden.
      - wrong: In ten minutes
        why: The service does not remember the timeout that the receive asked for.

  - id: what-an-update-changes
    rules: [SQ-UPD-1, SQ-UPD-2, SQ-DQ-1]
    prompt: A worker has received a Storage queue message. Which two things can it change by updating the message?
    options:
      - wrong: The message's ID
        why: The service chooses the ID, and it never changes.
      - wrong: The message's dequeue count
        why: Only a receive changes the count, by adding one.
      - wrong: The queue that the message belongs to
        why: To move a message, add a copy to the other queue and delete the original.
      - right: The message's text
        why: This is how a worker records its progress for the next worker.
      - right: The time that it next becomes visible
        why: That becomes the time of the update plus the new timeout. This keeps a message hidden during a long job.

  - id: az-remove-one-storage-message
    traps: [22]
    rules: [CLI-SQ-1, CLI-SQ-3, SQ-DEL-1, SQ-PEEK-2, SQ-CLR-1]
    sources: [/cli/azure/storage/message, /rest/api/storageservices/delete-message2]
    prompt: |-
      A script reads a Storage queue that holds many messages. A crash of the script must not lose a message.

      You need to handle the next message, and remove only that message.

      Which three steps should the script do, in order?
    steps:
      - right: Run `az storage message get`
        why: This hides the message, and returns its ID and a pop receipt.
      - right: Do the work that the message asks for
        why: If the script crashes now, the message becomes visible again.
      - right: Run `az storage message delete`
        why: It needs `--id` and `--pop-receipt`, with the values from the first step.
      - wrong: Run `az storage message peek`
        why: Peeking returns no pop receipt, so you could not delete the message.
      - wrong: Run `az storage message clear`
        why: That deletes every message in the queue.

version: 1
topic: server-logs
exams: [az-204]
sources: [/azure/storage/queues/monitor-queue-storage]
questions:
  - id: audit-every-request
    rules: [CH-PICK-3, SQ-LOG-1, SQ-LOG-2]
    sources: [/azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted, /azure/storage/queues/monitor-queue-storage]
    prompt: |-
      An app uses a Storage queue.

      You need to make the service record each request that adds, receives or deletes a message, with its time and result.

      What should you configure?
    options:
      - wrong: An export of the Azure activity log
        why: That records management operations, such as creating the account. It does not record operations on messages.
      - wrong: An alert on the account's transaction metrics
        why: Metrics are totals. They keep no record of a single request.
      - wrong: A stored access policy on the queue
        why: That controls shared access signatures, and records nothing.
      - right: A diagnostic setting on the queue service
        why: >-
          Its categories `StorageRead`, `StorageWrite` and `StorageDelete` log each request. Azure does not guarantee
          that every request is logged.

  - id: logs-were-never-on
    rules: [SQ-LOG-1]
    prompt: >-
      Yesterday a client added five messages to a Storage queue. Three more requests were rejected, because the client's
      access had expired. The account has always had default settings. Today you enable resource logs (server-side logs).
      Which of yesterday's requests do the logs show?
    scenario:
      queues: {payroll: {service: storage}}
      producers: {office: {to: payroll, every: 1m, count: 8, access: [{sas: [add], expiresAt: 4m30s}]}}
      expect: {acknowledged: 5, unauthorized: 3}
    options:
      - wrong: All of the eight
        why: Successes and failures can both be logged, but only while logging is on.
        if: {logged: 8}
      - wrong: The five that succeeded
        why: A stored message does not create a log entry.
        if: {logged: 5}
      - right: None of the eight
        why: Logging is off by default. It records only the requests after you enable it.
        if: {logged: 0}
      - wrong: The three that failed
        why: No request is logged by default, not even a rejected one.
        if: {logged: 3}

  - id: what-the-log-holds
    rules: [SQ-LOG-1, SQ-LOG-2, SQ-GET-2]
    prompt: >-
      Resource logs (server-side logs) are enabled for a storage account's queues, in every category. Which two things do
      they record?
    options:
      - right: A poll that found the queue empty
        why: It is a successful request like any other.
      - wrong: The text of each message that is added
        why: An entry describes a request and gives its size, but does not hold its body.
      - wrong: The moment when a hidden message becomes visible again
        why: No request is made. The log shows only the next receive.
      - right: A request that was rejected because the service was busy
        why: Failed requests are logged as well as successful ones.
      - wrong: An exception in a worker's code
        why: The service logs only requests. It does not know about errors in your code.

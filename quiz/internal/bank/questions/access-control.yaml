version: 1
topic: access-control
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-sas]
questions:
  - id: least-role-for-worker
    rules: [SB-RBAC-1, SB-RBAC-2, SB-RBAC-3]
    sources: [/azure/service-bus-messaging/service-bus-managed-service-identity]
    prompt: >-
      A worker with a managed identity receives and completes messages from `jobs`, one of twelve queues in a namespace.
      Which role assignment is enough, and grants the least?
    options:
      - wrong: Azure Service Bus Data Receiver, on the namespace
        why: That works, but opens the other eleven queues too.
      - wrong: Azure Service Bus Data Owner, on the queue
        why: That works, but also allows sending and managing. Completing needs neither.
      - wrong: Reader, on the queue
        why: That shows the queue's settings, and gives no access to messages.
      - right: Azure Service Bus Data Receiver, on the queue
        why: It covers receiving and settling, on that queue alone.

  - id: relay-needs-two-rights
    rules: [SB-RBAC-1, SB-RBAC-2]
    sources: [/azure/service-bus-messaging/service-bus-managed-service-identity]
    prompt: >-
      A worker signs in with a managed identity. It receives from the queue `requests`, sends to the queue `results`,
      and completes each request. It must be able to do all three. Does the proposal meet the goal?
    scenario:
      queues: {requests: {}, results: {}}
      producers: {api: {to: requests, count: 1}}
      consumers: {worker: {from: requests, work: 1s, handle: [{send: [{to: results}]}]}}
      until: 1m
    goal: {unauthorized: 0, entities: {requests: {completed: 1}, results: {enqueued: 1}}}
    proposals:
      - wrong: Assign Azure Service Bus Data Receiver on the namespace.
        why: The worker could receive from any queue, but send to none.
        set: {consumers.worker.access: [{role: Azure Service Bus Data Receiver}]}
      - wrong: Assign Contributor on the namespace.
        why: That role manages the resource. Its token gives no access to messages.
        set: {consumers.worker.access: [{role: Contributor}]}
      - right: Assign Azure Service Bus Data Receiver on `requests`, and Azure Service Bus Data Sender on `results`.
        why: Assignments add up, and these two grant just what is needed.
        set:
          consumers.worker.access:
            - {role: Azure Service Bus Data Receiver, scope: requests}
            - {role: Azure Service Bus Data Sender, scope: results}
      - right: Assign Azure Service Bus Data Owner on the namespace.
        why: It meets the goal, although it grants far more than the worker needs.
        set: {consumers.worker.access: [{role: Azure Service Bus Data Owner}]}

  - id: parcel-scanner-rights
    exams: [az-204]
    case: parcel-network
    rules: [SB-SAS-1, SB-SAS-2, SB-SAS-6]
    prompt: Each scanner will be given short-lived SAS tokens. Which shared access policy should sign them?
    options:
      - wrong: One on each subscription, with Send
        why: Subscriptions cannot have policies, and nobody sends to a subscription.
      - right: One on the topic, with Send
        why: A stolen token can then send to `scans` until it expires, and do nothing else.
      - wrong: One on the topic, with Manage
        why: Manage includes Send and Listen, so a thief could read the scans.
      - wrong: One on the topic, with Send and Listen
        why: A sender needs no Listen right, and with it a thief could drain the subscriptions.

  - id: sas-token-leaked
    rules: [SB-SAS-1, SB-SAS-3, SB-SAS-6]
    prompt: >-
      A Service Bus SAS token that is valid for another year has leaked. It was signed with a policy's primary key. How
      do you stop anyone from opening a connection with it?
    options:
      - right: Regenerate the policy's primary key.
        why: Every token signed with the old key stops working. Clients that use the secondary key carry on.
      - wrong: Regenerate the policy's secondary key.
        why: The two keys are independent, and the primary would still vouch for the token.
      - wrong: Issue a new token with an earlier expiry.
        why: Each token carries its own expiry. A new one does not replace an old one.
      - wrong: Remove the role assignments on the queue.
        why: Roles apply to Microsoft Entra identities. A SAS token does not depend on them.

  - id: storage-role-for-each-job
    exams: [az-204]
    rules: [SQ-AUTH-5]
    sources: [/azure/storage/queues/authorize-access-azure-active-directory]
    prompt: Match each app to the narrowest Storage Queue Data role that is enough for it.
    pairs:
      - item: A web app that only adds messages
        right: Message Sender
        why: It can add messages and do nothing else.
      - item: A worker that receives and deletes messages
        right: Message Processor
        why: It can peek, receive and delete, but not add or update. A Functions trigger needs more, as it also reads metadata and updates.
      - item: A dashboard that lists queues and peeks at messages
        right: Reader
        why: It can look without changing anything.
      - item: A setup tool that creates and deletes queues
        right: Contributor
        why: It is the only one of the four that can change the queues themselves.

  - id: photo-loader-refused
    exams: [az-204]
    case: photo-archive
    rules: [SQ-AUTH-5, SQ-AUTH-6]
    sources: [/azure/storage/queues/authorize-access-azure-active-directory]
    prompt: >-
      The loader's identity has the Owner role on the storage account, yet its sends fail with 403. Which role should it
      have instead?
    scenario:
      queues: {scans: {service: storage}}
      producers: {loader: {to: scans, count: 1, access: [{role: Owner}]}}
    goal: {acknowledged: 1}
    options:
      - wrong: Storage Queue Data Message Processor, on `scans`
        why: That allows peeking, receiving and deleting, but not adding.
        set: {producers.loader.access: [{role: Storage Queue Data Message Processor, scope: scans}]}
      - wrong: Storage Queue Data Reader, on the account
        why: That allows no change to a queue.
        set: {producers.loader.access: [{role: Storage Queue Data Reader}]}
      - right: Storage Queue Data Message Sender, on `scans`
        why: Access to messages takes a data role, and this one allows only adding them.
        set: {producers.loader.access: [{role: Storage Queue Data Message Sender, scope: scans}]}
      - wrong: Contributor, on the account
        why: Like Owner, it manages the account, and its token gives no access to messages.
        set: {producers.loader.access: [{role: Contributor}]}

  - id: az-rule-for-a-receiver
    exams: [az-204]
    rules: [CLI-SB-2, SB-SAS-2]
    sources: [/azure/service-bus-messaging/service-bus-sas]
    prompt: |-
      A partner's worker receives and completes messages from the queue `jobs`. It uses a shared access signature (SAS).

      You need to give the worker only the rights that it requires.

      How should you complete the command?
    language: bash
    code: |
      az servicebus queue authorization-rule create \
          --resource-group shop --namespace-name northdepot \
          --queue-name jobs --name partner --rights [[1]]
    blanks:
      - - {wrong: Send, why: That allows sending only. The worker could not receive.}
        - {wrong: Listen Send, why: "That works, but completing a message does not need the Send right."}
        - {right: Listen, why: This allows receiving and settling messages.}
        - {wrong: Manage Listen Send, why: "That works, but the worker could also send messages and manage the queue."}

  - id: az-storage-own-identity
    lesson: storage-queues
    exams: [az-204]
    rules: [CLI-SQ-2, SQ-AUTH-5]
    sources: [/azure/storage/queues/authorize-data-operations-cli]
    prompt: |-
      You have run `az login`, and you have the Storage Queue Data Contributor role on a storage account.

      You need to create a queue with your Microsoft Entra identity, and without an account key.

      What should you add to `az storage queue create`?
    options:
      - wrong: "`--auth-mode key`"
        why: The CLI then tries to get the account key and use it. This is also the default.
      - right: "`--auth-mode login`"
        why: The CLI then uses the identity that you signed in with, and your role applies.
      - wrong: "`--sas-token $TOKEN`"
        why: A shared access signature authorizes the request. Your identity is not used.
      - wrong: "`--connection-string $CONNECTION`"
        why: A connection string contains an account key or a shared access signature. Your identity is not used.

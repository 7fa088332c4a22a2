version: 1
topic: access-control
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-sas]
questions:
  - id: least-role-for-worker
    rules: [SB-RBAC-1, SB-RBAC-2, SB-RBAC-3]
    sources: [/azure/service-bus-messaging/service-bus-managed-service-identity]
    prompt: |-
      A worker with a managed identity receives and completes messages from `jobs`, one of twelve queues in a namespace.

      You need to give the worker access, and follow the principle of least privilege.

      Which role assignment should you use?
    options:
      - wrong: Azure Service Bus Data Receiver, on the namespace
        why: That works, but it also gives access to the other eleven queues.
      - wrong: Azure Service Bus Data Owner, on the queue
        why: That works, but it also allows sending and managing. Completing a message needs neither.
      - wrong: Reader, on the queue
        why: That shows the queue's settings, and gives no access to messages.
      - right: Azure Service Bus Data Receiver, on the queue
        why: It allows receiving and settling messages, on that queue only.

  - id: relay-needs-two-rights
    rules: [SB-RBAC-1, SB-RBAC-2]
    sources: [/azure/service-bus-messaging/service-bus-managed-service-identity]
    prompt: |-
      A worker signs in with a managed identity. It receives from the queue `requests`, sends to the queue `results`, and
      completes each request.

      You need to let the worker do all three operations.

      Does the proposal meet the goal?
    scenario:
      queues: {requests: {}, results: {}}
      producers: {api: {to: requests, count: 1}}
      consumers: {worker: {from: requests, work: 1s, handle: [{send: [{to: results}]}]}}
      until: 1m
    goal: {unauthorized: 0, entities: {requests: {completed: 1}, results: {enqueued: 1}}}
    proposals:
      - wrong: Assign Azure Service Bus Data Receiver on the namespace.
        why: The worker could receive from any queue, but could not send.
        set: {consumers.worker.access: [{role: Azure Service Bus Data Receiver}]}
      - wrong: Assign Contributor on the namespace.
        why: That role manages the resource. It does not let the identity send or receive messages.
        set: {consumers.worker.access: [{role: Contributor}]}
      - right: Assign Azure Service Bus Data Receiver on `requests`, and Azure Service Bus Data Sender on `results`.
        why: An identity has the rights of all its role assignments. These two give exactly what is needed.
        set:
          consumers.worker.access:
            - {role: Azure Service Bus Data Receiver, scope: requests}
            - {role: Azure Service Bus Data Sender, scope: results}
      - right: Assign Azure Service Bus Data Owner on the namespace.
        why: It meets the goal, although it gives many more rights than the worker needs.
        set: {consumers.worker.access: [{role: Azure Service Bus Data Owner}]}

  - id: parcel-scanner-rights
    exams: [az-204]
    case: parcel-network
    rules: [SB-SAS-1, SB-SAS-2, SB-SAS-6]
    prompt: |-
      Each scanner will get SAS tokens that expire after a short time.

      You need to meet the requirement for scanners.

      Which shared access policy should sign the tokens?
    options:
      - wrong: One on each subscription, with Send
        why: A subscription cannot have a policy, and you cannot send to a subscription.
      - right: One on the topic, with Send
        why: A stolen token can then send to `scans` until it expires, and do nothing else.
      - wrong: One on the topic, with Manage
        why: Manage includes Send and Listen, so a thief could read the scans.
      - wrong: One on the topic, with Send and Listen
        why: A sender does not need the Listen right. With it, a thief could receive the messages of the subscriptions.

  - id: sas-token-leaked
    rules: [SB-SAS-1, SB-SAS-3, SB-SAS-6]
    prompt: |-
      Someone has stolen a Service Bus SAS token that is valid for another year. It was signed with a policy's primary key.

      You need to prevent new connections that use this token.

      What should you do?
    options:
      - right: Regenerate the policy's primary key.
        why: Every token that was signed with the old key becomes invalid. Clients that use the secondary key still work.
      - wrong: Regenerate the policy's secondary key.
        why: The two keys are independent. The token was signed with the primary key, so it stays valid.
      - wrong: Issue a new token with an earlier expiry.
        why: Each token has its own expiry time. A new token does not replace an old one.
      - wrong: Remove the role assignments on the queue.
        why: Roles apply to Microsoft Entra identities. A SAS token does not depend on them.

  - id: storage-role-for-each-job
    lesson: storage-queues
    exams: [az-204]
    rules: [SQ-AUTH-5]
    sources: [/azure/storage/queues/authorize-access-azure-active-directory]
    prompt: |-
      Four apps use Storage queues.

      You need to assign a Storage Queue Data role to each, and follow the principle of least privilege.

      Which role should each app have?
    pairs:
      - item: A web app that only adds messages
        right: Message Sender
        why: It can add messages and do nothing else.
      - item: A worker that receives and deletes messages
        right: Message Processor
        why: >-
          It can peek, receive and delete, but not add or update. A Functions trigger needs more rights, because it also
          reads metadata and updates messages.
      - item: A dashboard that lists queues and peeks at messages
        right: Reader
        why: It can read, and cannot change anything.
      - item: A setup tool that creates and deletes queues
        right: Contributor
        why: It is the only one of the four that can change the queues themselves.

  - id: photo-loader-refused
    lesson: storage-queues
    exams: [az-204]
    case: photo-archive
    rules: [SQ-AUTH-5, SQ-AUTH-6]
    sources: [/azure/storage/queues/authorize-access-azure-active-directory]
    prompt: |-
      The loader's identity has the Owner role on the storage account, but its sends fail with status 403.

      You need to let the loader send, with the least privilege.

      Which role should you assign?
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
        why: Access to messages needs a data role. This one allows only adding messages.
        set: {producers.loader.access: [{role: Storage Queue Data Message Sender, scope: scans}]}
      - wrong: Contributor, on the account
        why: Like Owner, it manages the account. It does not let the identity send or receive messages.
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

      You need to create a queue with your Microsoft Entra identity, and not with a secret.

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

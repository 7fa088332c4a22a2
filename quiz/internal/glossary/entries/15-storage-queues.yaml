- term: storage account
  topics: [storage-basics]
  prose: [storage account]
  names: [account, queue.core.windows.net, QueueServiceClient]
  see: [Storage queue, namespace, account key]
  rules: [SQ-ACC-1, SQ-ACC-2, SQ-ACC-3, SQ-NET-1]
  source: /azure/storage/queues/storage-queues-introduction
  definition:
    en: >-
      The Azure resource that holds Storage queues, and also blobs, files and tables. A queue's address is
      `https://ACCOUNT.queue.core.windows.net/QUEUE`.

- term: QueueClient
  topics: [storage-basics, sdk]
  prose: [QueueClient]
  names: [Azure.Storage.Queues, azure-storage-queue, CreateIfNotExists, CloudQueue]
  see: [SDK client, storage account, pop receipt]
  rules: [SQ-NET-1, SQ-NET-2, SQ-NET-3, SQ-NET-4, SQ-NET-6, SB-SDK-2]
  source: /azure/storage/queues/storage-quickstart-queues-dotnet
  definition:
    en: >-
      The SDK class for one Storage queue. It creates and deletes the queue. It also sends, peeks, receives, updates and
      deletes the queue's messages.

- term: account key
  topics: [access-control, storage-basics]
  prose: [account key, Shared Key]
  names: [access key]
  see: [shared access signature, Microsoft Entra ID]
  rules: [SQ-AUTH-1, SQ-AUTH-2]
  source: /azure/storage/queues/storage-queues-introduction
  definition:
    en: >-
      A secret that gives full access to a whole storage account. Signing requests with it is called Shared Key
      authorization. Microsoft recommends Microsoft Entra ID instead.

- term: Base64
  topics: [storage-basics, payloads]
  prose: [Base64]
  names: [encoding, MessageEncoding, QueueMessageEncoding, 48 KB]
  see: [message size, trigger]
  rules: [SQ-SIZE-2, SQ-SIZE-3, SQ-NET-5, FN-QSET-6, FN-Q-13]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: A way to write any bytes as text. Every 3 bytes become 4 characters, so the data grows by a third.

- term: approximate message count
  topics: [storage-basics]
  prose: [approximate message count, ApproximateMessagesCount]
  names: [message count, GetProperties, get_queue_properties]
  see: [backlog, QueueClient]
  rules: [SQ-CNT-1, SQ-CNT-2, SQ-NET-2, CH-CMP-23]
  source: /azure/storage/queues/storage-quickstart-queues-dotnet
  definition:
    en: >-
      The number of messages that a Storage queue reports. It includes invisible messages. It may be higher than the
      true number, but never lower.

- term: redundancy
  topics: [geo-recovery, storage-basics]
  prose: [LRS, ZRS, GRS, GZRS]
  names: [RA-GRS, RA-GZRS, geo-redundant storage]
  see: [availability zone, failover, Geo-Replication]
  rules: [SQ-RED-1, SQ-RED-2]
  source: /azure/storage/common/storage-redundancy
  definition:
    en: The setting of a storage account that says where Azure keeps copies of its data.

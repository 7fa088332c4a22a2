- term: Service Bus
  topics: [choosing]
  prose: [Service Bus]
  names: [Azure Service Bus, Service Bus queue, ASB, SB]
  see: [Storage queue, choosing a service, tier, namespace]
  rules: [SB-CMP-1, SB-TIER-1, SB-TIER-2]
  source: /azure/service-bus-messaging/service-bus-messaging-overview
  definition:
    en: >-
      Azure's message broker for business messages. It has queues and topics, and features such as sessions,
      transactions, duplicate detection and dead-letter queues.

- term: Storage queue
  topics: [storage-basics, choosing]
  prose: [Storage queue, Queue Storage]
  names: [Azure Queue Storage, Azure Storage queue, Azure queue, storage]
  see: [Service Bus, choosing a service, storage account, visibility timeout]
  rules: [SB-CMP-2, SQ-ACC-1, SQ-SIZE-1, SQ-SIZE-6]
  source: /azure/storage/queues/storage-queues-introduction
  definition:
    en: >-
      A simple queue in an Azure storage account. The service is called Queue Storage. It holds a very large number of
      small messages, and has few other features.

- term: choosing a service
  topics: [choosing]
  names: [choose, compare, comparison, Service Bus vs Storage queue]
  see: [Service Bus, Storage queue, event]
  rules: [SB-CMP-1, SB-CMP-2, SB-CMP-3]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      Look for a requirement that only one service meets. Both have at-least-once delivery, load leveling, delayed
      delivery, peek, SAS and RBAC, so these do not decide.

- term: tier
  topics: [choosing]
  prose: [tier]
  names: [pricing tier, SKU, Basic, Standard, Premium, Basic tier, Standard tier, Premium tier]
  see: [messaging unit, message size, throttling]
  rules: [SB-TIER-1, SB-TIER-2, SB-TIER-3, SB-TIER-11, SQ-ACC-3]
  source: /azure/service-bus-messaging/service-bus-premium-messaging
  definition:
    en: >-
      The price level of a Service Bus namespace: Basic, Standard or Premium. The tier decides the features and the
      limits.

- term: message size
  topics: [message-size]
  names: [size, maximum message size, max message size, large message, MessageSizeExceeded, MaxMessageSizeInKilobytes,
    64 KB, 256 KB, 100 MB]
  see: [claim check, queue size, Base64, tier]
  rules: [SB-TIER-4, SB-SEND-7, SB-ERR-1, SQ-SIZE-1, SQ-SIZE-2]
  source: /azure/service-bus-messaging/service-bus-quotas
  definition:
    en: How large one message may be. The send of a larger message is rejected. For larger data, use a claim check.

- term: queue size
  topics: [large-backlog]
  names: [maximum queue size, max size, capacity, quota, QuotaExceeded, MaxSizeInMegabytes, 80 GB]
  see: [backlog, message size, partition]
  rules: [SB-TIER-6, SB-ERR-2, SB-CMP-2, CH-TRAP-1, CH-CMP-16]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      How much all the messages of one queue may take together. The figure 80 GB is about a whole queue, never about one
      message.

- term: claim check
  topics: [message-size]
  prose: [claim check]
  names: [claim check pattern, blob, Blob Storage]
  see: [message size]
  rules: [SQ-SIZE-5, SB-TIER-4]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A way to send data that is too large for a message. Store the data as a blob (a file in Azure Blob Storage), and
      send a small message with its address. It works with both services.

- term: server-side logs
  topics: [server-logs]
  prose: [server-side log]
  names: [logs, logging, transaction logs, audit, Storage Analytics, diagnostic setting]
  see: [choosing a service]
  rules: [SQ-LOG-1, SQ-LOG-2, CH-CMP-14, CH-PICK-3]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A record, written by the service, of each request to a queue. Microsoft calls these requests transactions. If you
      need such logs, choose a Storage queue.

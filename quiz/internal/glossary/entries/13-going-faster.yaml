- term: batch
  topics: [batching]
  prose: [batch]
  names: [client-side batching, ServiceBusMessageBatch, CreateMessageBatchAsync, TryAddMessage, SendMessagesAsync,
    create_message_batch, round trip]
  see: [prefetch, credit, transaction]
  rules: [SB-SEND-3, SB-SEND-4, SB-TIER-5, SB-RECV-8, SQ-PUT-1, SQ-GET-1, CH-CMP-6]
  source: /azure/service-bus-messaging/service-bus-performance-improvements
  definition:
    en: >-
      Several messages that are sent or received in one call. It is faster, because the client waits for the network
      once, not once for each message.

- term: prefetch
  topics: [prefetch]
  prose: [prefetch, prefetch count]
  names: [prefetch buffer]
  see: [lock duration, batch, processor]
  rules: [SB-PRE-1, SB-PRE-2, SB-PRE-3, SB-PRE-5, CH-CMP-6]
  source: /azure/service-bus-messaging/service-bus-prefetch
  definition:
    en: >-
      The client fetches messages into its memory before your code asks for them. This is faster, but their locks can
      expire while they wait there. In receive-and-delete mode, a crash loses them.

- term: throttling
  topics: [throttling]
  prose: [throttle]
  names: [ServiceBusy, ServerBusy, ServiceBusServerBusyError, rate limit, throughput, 50009, 503]
  see: [credit, messaging unit, retry policy]
  rules: [SB-THR-1, SB-THR-5, SB-THR-6, SQ-SCALE-1, SQ-SCALE-2, SQ-SCALE-5]
  source: /azure/service-bus-messaging/service-bus-throttling
  definition:
    en: >-
      The service rejects requests because too many arrive in a short time. The client should wait and try again. The
      SDK does this for you.

- term: credit
  topics: [throttling]
  prose: [credit]
  except: [credit card]
  see: [throttling, tier]
  rules: [SB-THR-1, SB-THR-2, SB-THR-3, SB-THR-4, SB-THR-6]
  source: /azure/service-bus-messaging/service-bus-throttling
  definition:
    en: >-
      The unit in which the Standard tier counts the work of a namespace. When the credits of one second are used,
      requests are throttled until the next second.

- term: messaging unit
  topics: [throttling]
  prose: [messaging unit]
  names: [MU]
  see: [tier, throttling]
  rules: [SB-TIER-3, SB-TIER-11, SB-THR-6, SB-BILL-5]
  source: /azure/service-bus-messaging/service-bus-premium-messaging
  definition:
    en: >-
      CPU and memory that belong to one Premium namespace alone. You pay for each unit by the hour. Add units when the
      namespace needs more speed.

- term: retry policy
  topics: [throttling, duplicate-detection]
  prose: [retry policy, back-off]
  except: [back off, backs off]
  names: [retry, exponential back-off, ServiceBusRetryOptions, MaxRetries, TryTimeout, transient error, ServiceTimeout]
  see: [throttling, duplicate detection, redelivery]
  rules: [SB-RETRY-1, SB-RETRY-2, SB-RETRY-4, SB-SEND-2, SQ-RETRY-1, SQ-RETRY-2]
  source: /azure/service-bus-messaging/service-bus-messaging-exceptions-latest
  definition:
    en: >-
      The SDK repeats a call that failed for a temporary reason. It waits longer before each new try, which is called
      back-off. A repeated send can store a second copy. The policy never runs your handler again.

- term: partition
  topics: [throttling, large-backlog, events]
  prose: [partition, partition key]
  names: [partitioned queue, EnablePartitioning]
  see: [queue size, Event Hubs, FIFO]
  rules: [SB-PART-1, SB-PART-2, SB-PART-5, SB-LIM-7, CH-EH-2]
  source: /azure/service-bus-messaging/service-bus-partitioning
  definition:
    en: >-
      One of several parts in which a queue, a topic or an event hub stores its data. Messages with the same partition
      key go to the same partition. There is no order between partitions.

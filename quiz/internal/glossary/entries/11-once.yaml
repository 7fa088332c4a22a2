- term: duplicate detection
  topics: [duplicate-detection]
  prose: [duplicate detection]
  names: [duplicate, dedup, deduplication, dedupe, RequiresDuplicateDetection, DuplicateDetectionHistoryTimeWindow,
    duplicate detection window]
  see: [MessageId, idempotent, exactly once]
  rules: [SB-DUP-1, SB-DUP-2, SB-DUP-5, SB-CFG-6, SB-CFG-7, SB-LIM-7, SB-TIER-2, SQ-PUT-3]
  source: /azure/service-bus-messaging/duplicate-detection
  definition:
    en: >-
      A queue or topic remembers each `MessageId` for a time, called the window. If the same id is sent again in the
      window, the send succeeds but the new message is dropped. This does not prevent redelivery.

- term: exactly once
  topics: [duplicate-detection, transactions]
  names: [exactly-once processing, exactly-once delivery]
  see: [at least once, duplicate detection, idempotent]
  rules: [SB-RECV-4, SB-DUP-5, SB-TX-7]
  source: /azure/service-bus-messaging/duplicate-detection
  definition:
    en: >-
      The aim that each message has its effect one time only. No receive mode gives this alone. Use peek-lock against
      loss, duplicate detection against repeated sends, and an idempotent handler against redelivery.

- term: transaction
  topics: [transactions]
  prose: [transaction]
  names: [atomic, all or nothing, commit, rollback, TransactionScope]
  see: [send-via, batch]
  rules: [SB-TX-1, SB-TX-2, SB-TX-3, SB-TX-7, SB-TIER-2, CH-CMP-7]
  source: /azure/service-bus-messaging/service-bus-transactions
  definition:
    en: >-
      A group of operations that all succeed or all fail, such as "complete this message and send the next one". A
      receive is not part of it. It covers only Service Bus, not your database.

- term: send-via
  topics: [transactions]
  prose: [send-via, cross-entity transaction]
  except: [send via]
  names: [EnableCrossEntityTransactions, transfer queue, transfer dead-letter queue]
  see: [transaction, autoforwarding]
  rules: [SB-TX-4, SB-TX-5, SB-TX-6, SB-DLQ-12, SB-TIER-2]
  source: /azure/service-bus-messaging/service-bus-transactions
  definition:
    en: >-
      The way in which one transaction covers several entities. Its sends first go through the entity that you receive
      from. The broker then moves them to their destinations.

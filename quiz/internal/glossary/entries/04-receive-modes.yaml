- term: receive mode
  topics: [receive-modes]
  prose: [receive mode]
  names: [ServiceBusReceiveMode]
  see: [peek-lock, receive-and-delete]
  rules: [SB-RECV-2, SB-RECV-4, CH-CMP-2]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      The receiver's choice of when the broker deletes a message: after the work (peek-lock), or before it
      (receive-and-delete).

- term: peek-lock
  topics: [receive-modes]
  prose: [peek-lock]
  see: [receive-and-delete, lock, at least once, peek]
  rules: [SB-RECV-4, SB-LOCK-1, SB-LOCK-3, SQ-GET-3]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      A receive mode with two steps. First the broker locks the message and gives it to the receiver. After the work,
      the receiver completes it. If the receiver crashes, the lock expires and the message is delivered again.

- term: receive-and-delete
  topics: [receive-modes]
  prose: [receive-and-delete]
  except: [receive and delete]
  see: [peek-lock, at most once]
  rules: [SB-RECV-2, SB-RECV-3, CH-CMP-2]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      A receive mode with one step. The broker deletes the message as it delivers it, before any work is done. If the
      receiver crashes, the message is lost.

- term: peek
  topics: [receive-modes]
  prose: [peek]
  except: [peek-lock, peek lock]
  names: [browse, message browsing, PeekMessageAsync, PeekMessagesAsync, PeekMessages, PeekedMessage]
  see: [peek-lock]
  rules: [SB-PEEK-1, SB-PEEK-3, SQ-PEEK-1, SQ-PEEK-2, SQ-GET-1]
  source: /azure/service-bus-messaging/message-browsing
  definition:
    en: >-
      To read a message without locking or removing it. A peek does not count as a delivery. It is not the same as
      peek-lock.

- term: at least once
  topics: [receive-modes]
  prose: [at least once]
  names: [at-least-once delivery, delivery guarantee]
  see: [at most once, exactly once, idempotent, peek-lock]
  rules: [SB-RECV-4, SQ-VIS-6, CH-CMP-2]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A delivery guarantee: a crash of the consumer does not lose a message, but the message may be processed more than
      once.

- term: at most once
  topics: [receive-modes]
  prose: [at most once]
  names: [at-most-once delivery]
  see: [at least once, receive-and-delete]
  rules: [SB-RECV-2, CH-CMP-2]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A delivery guarantee: a message is never delivered twice, but a crash can lose it.

- term: idempotent
  topics: [receive-modes, duplicate-detection]
  prose: [idempotent, idempotence, idempotency]
  see: [at least once, duplicate detection]
  rules: [CH-PAT-2, SB-DUP-5]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      A handler is idempotent if processing a message twice has the same result as processing it once. For example, it
      checks whether the order is already paid before it takes the money.

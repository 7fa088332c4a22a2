- term: lock
  topics: [lock-expiry]
  prose: [lock]
  names: [message lock, lock token, LockedUntil, MessageLockLost, MessageLockLostError, MessageLockLostException,
    lock lost]
  see: [lock duration, renew, settle, visibility timeout]
  rules: [SB-LOCK-1, SB-LOCK-2, SB-LOCK-7, SB-LOCK-8, SQ-POP-3]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      A lock keeps a received message for one receiver, for a limited time. Other receivers cannot get that message.
      When the lock expires, the message is available again, even if the first receiver is still working.

- term: lock duration
  topics: [lock-expiry]
  prose: [lock duration]
  names: [lock timeout]
  see: [lock, renew, visibility timeout]
  rules: [SB-CFG-1, SB-LOCK-1, SB-LOCK-11, SQ-VIS-1]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      How long a lock lasts. It is a setting of the queue or subscription, not of the receiver. If it is too short,
      locks expire during the work. If it is long, a message waits longer after a crash.

- term: renew
  topics: [lock-expiry]
  prose: [renew, renewal]
  names: [lock renewal, renew lock, RenewMessageLockAsync, renew_message_lock, AutoLockRenewer,
    MaxAutoLockRenewalDuration]
  see: [lock duration, processor, update message]
  rules: [SB-LOCK-9, SB-PROC-1, SB-PROC-7, SQ-UPD-4]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: To ask for more time before a lock expires. The lock then lasts one lock duration from that moment.

- term: settle
  topics: [lock-expiry, receive-modes]
  prose: [settle, settlement]
  names: [message settlement, disposition]
  see: [complete, abandon, dead-letter queue, deferral]
  rules: [SB-LOCK-3, SB-LOCK-4, SB-LOCK-5, SB-LOCK-8, SB-RECV-8]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      To tell the broker what to do with a locked message. There are four ways: complete, abandon, dead-letter and
      defer.

- term: complete
  topics: [receive-modes, lock-expiry]
  prose: [complete]
  names: [CompleteMessageAsync, complete_message, acknowledge, ack]
  see: [settle, peek-lock, pop receipt]
  rules: [SB-LOCK-3, SB-LOCK-8, SQ-DEL-1]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: To tell the broker that the work on a message is done. The broker then deletes the message.

- term: abandon
  topics: [lock-expiry, dead-letter]
  prose: [abandon]
  names: [AbandonMessageAsync, abandon_message, nack]
  see: [settle, delivery count, scheduled message]
  rules: [SB-LOCK-4, SB-DC-2, SQ-VIS-3]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      To give a locked message back to the broker. It is available again at once, with no delay. Its next delivery has a
      higher delivery count.

- term: redelivery
  topics: [lock-expiry]
  prose: [redelivery, redeliver]
  see: [delivery count, at least once, idempotent]
  rules: [SB-LOCK-4, SB-LOCK-7, SB-DUP-5, SQ-VIS-6]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: The broker delivers the same message again, because its last receiver did not finish it.

- term: delivery count
  topics: [dead-letter, lock-expiry]
  prose: [delivery count, max delivery count]
  names: [maximum delivery count, MaxDeliveryCountExceeded]
  see: [dead-letter queue, poison message, dequeue count]
  rules: [SB-CFG-2, SB-DC-1, SB-DC-2, SB-DC-5, SB-DLQ-5, SQ-DQ-2]
  source: /azure/service-bus-messaging/service-bus-dead-letter-queues
  definition:
    en: >-
      How many times a message has been delivered. It rises after an abandon, and also after a lock expires. If the last
      allowed delivery fails, the broker moves the message to the dead-letter queue.

- term: dead-letter queue
  topics: [dead-letter]
  prose: [dead-letter, DLQ]
  names: [dead-letter subqueue, subqueue, $deadletterqueue, SubQueue.DeadLetter, ServiceBusSubQueue.DEAD_LETTER,
    DeadLetterMessageAsync, dead_letter_message]
  see: [dead-letter reason, delivery count, poison message, poison queue]
  rules: [SB-DLQ-1, SB-DLQ-2, SB-DLQ-3, SB-DLQ-4, SQ-DQ-2]
  source: /azure/service-bus-messaging/service-bus-dead-letter-queues
  definition:
    en: >-
      A second queue, for messages that cannot be delivered or processed. To dead-letter a message is to move it there.
      It stays there until a program receives and completes it. Nothing is retried or removed automatically.

- term: dead-letter reason
  topics: [dead-letter]
  names: [DeadLetterErrorDescription, HeaderSizeExceeded]
  see: [dead-letter queue, delivery count, time to live]
  rules: [SB-DLQ-5, SB-DLQ-6, SB-DLQ-8, SB-DLQ-9, SB-DLQ-11]
  source: /azure/service-bus-messaging/service-bus-dead-letter-queues
  definition:
    en: >-
      The property `DeadLetterReason` says why a message is in the dead-letter queue. When your code dead-letters a
      message, it gives its own reason.

- term: poison message
  topics: [dead-letter, progress-tracking]
  prose: [poison message]
  names: [poison]
  see: [delivery count, dead-letter queue, poison queue]
  rules: [SB-DC-5, SQ-DQ-2, SQ-DQ-3, CH-CMP-9]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A message that fails every time it is processed, for example because its data is wrong. It returns again and again
      until something takes it out of the queue.

- term: lock
  topics: [lock-expiry]
  prose: [lock]
  names: [lock expiry, lock expiration, message lock, lock token, lock lost]
  code: [LockedUntil, MessageLockLost]
  see: [lock duration, renew, settle, visibility timeout]
  rules: [SB-LOCK-1, SB-LOCK-2, SB-LOCK-7, SB-LOCK-8, SQ-POP-3, SB-CFG-1]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      A lock keeps a received message for one receiver, for a limited time. Other receivers cannot get that message. The
      lock token identifies the lock. When the lock expires, the message is available again, even if the first receiver
      is still working.
    th: >-
      lock จะกัน message ที่รับไปแล้วไว้ให้ receiver รายเดียวในช่วงเวลาจำกัด receiver รายอื่นจะรับ message นั้นไม่ได้
      แต่ละ lock ระบุด้วย lock token เมื่อ lock หมดอายุ message จะกลับมาให้รับได้อีก แม้ receiver รายแรกจะยังทำงานอยู่
  serviceBus:
    en: >-
      It lasts 1 minute by default, and 5 minutes at most. After it expires, settling or renewing fails with
      `MessageLockLost`. To prevent this, renew the lock in time, or raise `LockDuration`.
    th: >-
      default คือ 1 นาที สูงสุด 5 นาที ถ้า settle หรือ renew หลัง lock หมดอายุ จะได้ error `MessageLockLost`
      ป้องกันได้โดย renew lock ให้ทัน หรือเพิ่ม `LockDuration`
  storageQueue:
    en: >-
      No locks. A visibility timeout hides the message instead. A late delete still works, until another receive takes
      the message.
    th: >-
      ไม่มี lock แต่ใช้ visibility timeout ซ่อน message แทน ถึงเลยเวลาแล้วก็ยังลบได้ ตราบใดที่ message ยังไม่ถูก receive
      อีกครั้ง

- term: lock duration
  topics: [lock-expiry]
  prose: [lock duration]
  names: [lock timeout]
  code: [LockDuration]
  see: [lock, renew, visibility timeout]
  rules: [SB-CFG-1, SB-LOCK-1, SB-LOCK-11, SQ-VIS-1]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      How long a lock lasts. It is a setting of the queue or subscription, not of the receiver. If it is too short,
      locks expire during the work. If it is long, a message waits longer after a crash.
    th: >-
      ระยะเวลาของ lock ตั้งค่าที่ queue หรือ subscription ไม่ใช่ที่ receiver ถ้าสั้นไป lock จะหมดอายุระหว่างทำงาน
      ถ้ายาวไป message ก็ต้องรอนานขึ้นหลังเกิด crash
  serviceBus:
    en: >-
      `LockDuration` is 1 minute by default, and 5 minutes at most. For longer work, renew the lock.
    th: >-
      `LockDuration` มี default 1 นาที สูงสุด 5 นาที ถ้างานนานกว่านั้นให้ renew lock
  storageQueue:
    en: >-
      No locks. Each receive sets a visibility timeout: 30 seconds by default, and 7 days at most.
    th: ไม่มี lock การ receive แต่ละครั้งกำหนด visibility timeout เอง default คือ 30 วินาที สูงสุด 7 วัน

- term: renew
  topics: [lock-expiry]
  prose: [renew, renewal]
  names: [lock renewal, renew lock]
  code: [RenewMessageLockAsync, renew_message_lock, AutoLockRenewer, max_lock_renewal_duration,
    MaxAutoLockRenewalDuration]
  see: [lock duration, processor, update message]
  rules: [SB-LOCK-9, SB-PROC-1, SB-PROC-7, SQ-UPD-4]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: To ask for more time before a lock expires. The lock then lasts one lock duration from that moment.
    th: การขอต่อเวลาก่อนที่ lock จะหมดอายุ แล้ว lock จะอยู่ต่ออีกหนึ่ง lock duration นับจากตอนที่ขอ
  serviceBus:
    en: >-
      The .NET processor renews automatically, for up to 5 minutes by default (`MaxAutoLockRenewalDuration`). A plain
      receiver does not. In Python, use `AutoLockRenewer`.
    th: >-
      processor ของ .NET จะ renew ให้อัตโนมัติ โดย default นานสุด 5 นาที (`MaxAutoLockRenewalDuration`) ส่วน receiver
      ธรรมดาไม่ทำให้ ใน Python ให้ใช้ `AutoLockRenewer`
  storageQueue:
    en: Update the message with a new visibility timeout. `QueueClient` does not do this automatically.
    th: ให้ update message ด้วย visibility timeout ค่าใหม่ `QueueClient` ไม่ทำให้อัตโนมัติ

- term: settle
  topics: [lock-expiry, receive-modes]
  prose: [settle, settlement]
  names: [message settlement, disposition]
  see: [complete, abandon, dead-letter queue, deferral]
  rules: [SB-LOCK-3, SB-LOCK-4, SB-LOCK-5, SB-LOCK-8, SB-RECV-8, SB-RECV-3, SQ-DEL-1, SQ-UPD-1]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      To tell the broker what to do with a locked message. There are four ways: complete, abandon, dead-letter and
      defer.
    th: การบอก broker ว่าจะให้ทำอย่างไรกับ message ที่ lock อยู่ มีสี่แบบ คือ complete, abandon, dead-letter และ defer
  serviceBus:
    en: Only in peek-lock mode, and only while the lock lasts. Each message needs its own call.
    th: ทำได้เฉพาะใน mode peek-lock และต้องทำก่อน lock หมดอายุ โดยเรียกแยกทีละ message
  storageQueue:
    en: The consumer deletes or updates the message instead.
    th: consumer ใช้การลบหรือ update message แทน

- term: complete
  topics: [receive-modes, lock-expiry]
  prose: [complete]
  names: [acknowledge, ack]
  code: [CompleteMessageAsync, complete_message]
  see: [settle, peek-lock, pop receipt]
  rules: [SB-LOCK-3, SB-LOCK-8, SQ-DEL-1]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: To tell the broker that the work on a message is done. The broker then deletes the message.
    th: การบอก broker ว่าทำงานของ message นี้เสร็จแล้ว จากนั้น broker จะลบ message ทิ้ง
  serviceBus:
    en: It fails with `MessageLockLost` if the lock has expired.
    th: ถ้า lock หมดอายุแล้ว จะได้ error `MessageLockLost`
  storageQueue:
    en: Delete the message, with its id and its pop receipt.
    th: ให้ลบ message โดยใช้ id และ pop receipt

- term: abandon
  topics: [lock-expiry, dead-letter]
  prose: [abandon]
  names: [nack]
  code: [AbandonMessageAsync, abandon_message]
  see: [settle, delivery count, scheduled message]
  rules: [SB-LOCK-4, SB-DC-2, SQ-VIS-3, SB-SCH-1]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      To give a locked message back to the broker. It is available again at once, with no delay. Its next delivery has a
      higher delivery count.
    th: >-
      การคืน message ที่ lock อยู่ให้ broker แล้ว message จะกลับมาให้รับได้ทันที ไม่มีการหน่วงเวลา และ delivery count
      จะเพิ่มขึ้นใน delivery ครั้งถัดไป
  serviceBus:
    en: To retry after a delay, schedule a copy of the message, and complete the original.
    th: ถ้าอยากเว้นช่วงก่อนลองใหม่ ให้ schedule สำเนาของ message แล้ว complete ตัวเดิม
  storageQueue:
    en: Update the message with a visibility timeout of 0.
    th: ให้ update message โดยตั้ง visibility timeout เป็น 0

- term: redelivery
  topics: [lock-expiry]
  prose: [redelivery, redeliver]
  see: [delivery count, at least once, idempotent]
  rules: [SB-LOCK-4, SB-LOCK-7, SB-DUP-5, SQ-VIS-6, SB-CFG-2, SQ-DQ-2]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: The broker delivers the same message again, because its last receiver did not finish it.
    th: การที่ broker ส่ง message เดิมอีกครั้ง เพราะ receiver รายก่อนทำไม่เสร็จ
  serviceBus:
    en: After an abandon, or when the lock expires. By default, a message has up to 10 deliveries.
    th: เกิดหลัง abandon หรือเมื่อ lock หมดอายุ โดย default แต่ละ message มี delivery ได้ไม่เกิน 10 ครั้ง
  storageQueue:
    en: When the visibility timeout ends. It repeats until the message is deleted or expires.
    th: เกิดเมื่อครบ visibility timeout และจะวนซ้ำจนกว่า message จะถูกลบหรือหมดอายุ

- term: delivery count
  topics: [dead-letter, lock-expiry]
  prose: [delivery count, max delivery count]
  code: [MaxDeliveryCount, DeliveryCount, MaxDeliveryCountExceeded]
  see: [dead-letter queue, poison message, dequeue count]
  rules: [SB-CFG-2, SB-DC-1, SB-DC-2, SB-DC-5, SB-DLQ-5, SQ-DQ-2]
  source: /azure/service-bus-messaging/service-bus-dead-letter-queues
  definition:
    en: >-
      How many times a message has been delivered. It rises after an abandon, and also after a lock expires. If the last
      allowed delivery fails, the broker moves the message to the dead-letter queue.
    th: >-
      จำนวนครั้งที่ message ถูกส่งให้ receiver ค่านี้เพิ่มขึ้นทั้งหลัง abandon และหลัง lock หมดอายุ
      ถ้าครั้งสุดท้ายที่อนุญาตยังไม่สำเร็จ broker จะย้าย message ไปที่ dead-letter queue
  serviceBus:
    en: >-
      `MaxDeliveryCount` is 10 by default, and cannot be turned off. The dead-letter reason is
      `MaxDeliveryCountExceeded`.
    th: >-
      `MaxDeliveryCount` มี default 10 และปิดไม่ได้ dead-letter reason ที่ได้คือ `MaxDeliveryCountExceeded`
  storageQueue:
    en: It is called `DequeueCount`, and has no maximum.
    th: เรียกว่า `DequeueCount` และไม่มีค่าสูงสุด

- term: dead-letter queue
  topics: [dead-letter]
  prose: [dead-letter, DLQ]
  names: [dead-lettering, dead-letter subqueue, subqueue]
  code: [$deadletterqueue, SubQueue.DeadLetter, ServiceBusSubQueue.DEAD_LETTER, DeadLetterMessageAsync,
    dead_letter_message]
  see: [dead-letter reason, delivery count, poison message, poison queue]
  rules: [SB-DLQ-1, SB-DLQ-2, SB-DLQ-3, SB-DLQ-4, SQ-DQ-2, SB-CFG-2, SB-DC-5, SQ-DQ-3]
  source: /azure/service-bus-messaging/service-bus-dead-letter-queues
  definition:
    en: >-
      A second queue, for messages that cannot be delivered or processed. To dead-letter a message is to move it there.
      It stays there until a program receives and completes it. Nothing is retried or removed automatically.
    th: >-
      queue แยกต่างหากสำหรับ message ที่ส่งให้ receiver ไม่ได้ หรือประมวลผลไม่ได้ การ dead-letter คือการย้าย message ไปไว้ที่นั่น message
      จะอยู่จนกว่าจะมีโปรแกรมมา receive และ complete ไม่มีการ retry หรือลบให้อัตโนมัติ
  serviceBus:
    en: >-
      Each queue and each subscription has one (DLQ), at `QUEUE/$deadletterqueue` for a queue. A topic has none. By
      default, a message moves there after 10 failed deliveries. Time to live does not apply there.
    th: >-
      ทุก queue และทุก subscription มี DLQ ของตัวเอง สำหรับ queue จะอยู่ที่ `QUEUE/$deadletterqueue` ส่วน topic ไม่มี
      โดย default จะย้าย message ไปเมื่อ delivery ล้มเหลวครบ 10 ครั้ง และ time to live ไม่มีผลในนั้น
  storageQueue:
    en: Not available. Your code, or Azure Functions, moves the message to a poison queue.
    th: ไม่รองรับ โค้ดของเราหรือ Azure Functions ต้องย้าย message ไปที่ poison queue เอง

- term: dead-letter reason
  topics: [dead-letter]
  prose: [dead-letter reason]
  code: [DeadLetterErrorDescription, HeaderSizeExceeded]
  see: [dead-letter queue, delivery count, time to live]
  rules: [SB-DLQ-5, SB-DLQ-6, SB-DLQ-8, SB-DLQ-9, SB-DLQ-11, SQ-DQ-2]
  source: /azure/service-bus-messaging/service-bus-dead-letter-queues
  definition:
    en: >-
      The property `DeadLetterReason` says why a message is in the dead-letter queue. When your code dead-letters a
      message, it gives its own reason.
    th: >-
      property `DeadLetterReason` บอกว่าทำไม message จึงมาอยู่ใน dead-letter queue ถ้าโค้ดของเราเป็นฝ่าย dead-letter
      ก็ระบุเหตุผลเองได้
  serviceBus:
    en: >-
      The broker's reasons include `MaxDeliveryCountExceeded` (too many deliveries), `TTLExpiredException` (the message
      expired), `MaxTransferHopCountExceeded` (too many forwards) and `HeaderSizeExceeded` (the properties are too
      large).
    th: >-
      เหตุผลที่ broker ใส่ให้ เช่น `MaxDeliveryCountExceeded` (delivery ครบจำนวนครั้งแล้ว), `TTLExpiredException` (message
      หมดอายุ), `MaxTransferHopCountExceeded` (forward หลายทอดเกินไป) และ `HeaderSizeExceeded` (property ใหญ่เกินไป)
  storageQueue:
    en: No dead-letter queue, so no reasons.
    th: ไม่มี dead-letter queue จึงไม่มีค่านี้

- term: poison message
  topics: [dead-letter, progress-tracking]
  prose: [poison message]
  names: [poison]
  see: [delivery count, dead-letter queue, poison queue]
  rules: [SB-DC-5, SQ-DQ-2, SQ-DQ-3, CH-CMP-9, SB-CFG-2, FN-QSET-5]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A message that fails every time it is processed, for example because its data is wrong. It returns again and again
      until something takes it out of the queue.
    th: message ที่ประมวลผลกี่ครั้งก็ล้มเหลว เช่น เพราะข้อมูลข้างในผิด มันจะวนกลับมาเรื่อย ๆ จนกว่าจะถูกเอาออกจาก queue
  serviceBus:
    en: The broker dead-letters it, by default after 10 deliveries.
    th: broker จะ dead-letter ให้ โดย default เมื่อมี delivery ครบ 10 ครั้ง
  storageQueue:
    en: >-
      The service does nothing. Your code must check `DequeueCount`. By default, Azure Functions moves it to a poison
      queue after 5 tries.
    th: >-
      service ไม่จัดการให้ โค้ดของเราต้องตรวจ `DequeueCount` เอง ส่วน Azure Functions จะย้ายไป poison queue ให้ โดย
      default เมื่อลองครบ 5 ครั้ง

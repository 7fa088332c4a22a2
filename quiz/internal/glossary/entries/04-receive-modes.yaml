- term: receive mode
  topics: [receive-modes]
  prose: [receive mode]
  code: [ServiceBusReceiveMode, receive_mode]
  see: [peek-lock, receive-and-delete]
  rules: [SB-RECV-2, SB-RECV-4, CH-CMP-2, SQ-GET-3]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      The receiver's choice of when the broker deletes a message: after the work (peek-lock), or before it
      (receive-and-delete).
    th: >-
      ตัวเลือกของ receiver ว่าจะให้ broker ลบ message เมื่อไร คือหลังทำงานเสร็จ (peek-lock) หรือก่อนเริ่มทำงาน
      (receive-and-delete)
  serviceBus:
    en: The default is peek-lock.
    th: default คือ peek-lock
  storageQueue:
    en: No choice. A receive always hides the message, and the consumer deletes it later.
    th: เลือกไม่ได้ การ receive จะซ่อน message ไว้เสมอ แล้ว consumer ค่อยลบทีหลัง

- term: peek-lock
  topics: [receive-modes]
  prose: [peek-lock]
  names: [peek and lock]
  code: [PeekLock, PEEK_LOCK]
  see: [receive-and-delete, lock, at least once, peek]
  rules: [SB-RECV-4, SB-LOCK-1, SB-LOCK-3, SQ-GET-3, SB-CFG-1]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      A receive mode with two steps. First the broker locks the message and gives it to the receiver. After the work,
      the receiver completes it. If the receiver crashes, the lock expires and the message is delivered again.
    th: >-
      receive mode แบบสองขั้นตอน ขั้นแรก broker จะ lock message แล้วส่งให้ receiver พอทำงานเสร็จ receiver จึงสั่ง
      complete ถ้า receiver crash ไปก่อน lock จะหมดอายุ แล้ว broker จะส่ง message นั้นให้ receiver อีกครั้ง
  serviceBus:
    en: The default mode. Delivery is at least once. The lock lasts 1 minute by default, and 5 minutes at most.
    th: เป็นค่า default และรับประกันแบบ at least once โดย lock มี default 1 นาที และตั้งได้สูงสุด 5 นาที
  storageQueue:
    en: No locks. The visibility timeout does a similar job.
    th: ไม่มี lock แต่มี visibility timeout ที่ทำหน้าที่คล้ายกัน

- term: receive-and-delete
  topics: [receive-modes]
  prose: [receive-and-delete]
  except: [receive and delete]
  names: [receive delete]
  code: [ReceiveAndDelete, RECEIVE_AND_DELETE]
  see: [peek-lock, at most once]
  rules: [SB-RECV-2, SB-RECV-3, CH-CMP-2]
  source: /azure/service-bus-messaging/message-transfers-locks-settlement
  definition:
    en: >-
      A receive mode with one step. The broker deletes the message as it delivers it, before any work is done. If the
      receiver crashes, the message is lost.
    th: >-
      receive mode แบบขั้นตอนเดียว broker ลบ message ทันทีที่ส่งให้ ก่อนจะเริ่มทำงานเสียอีก ถ้า receiver เกิด crash
      ก็จะเสีย message นั้นไป
  serviceBus:
    en: Delivery is at most once. You cannot complete, abandon, defer or dead-letter the message.
    th: รับประกันแบบ at most once และจะ complete, abandon, defer หรือ dead-letter message นั้นไม่ได้
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

- term: peek
  topics: [receive-modes]
  prose: [peek]
  except: [peek-lock, peek lock]
  names: [browse, message browsing]
  code: [PeekMessageAsync, PeekMessagesAsync, peek_messages, PeekedMessage]
  see: [peek-lock]
  rules: [SB-PEEK-1, SB-PEEK-3, SQ-PEEK-1, SQ-PEEK-2, SQ-GET-1, SB-PEEK-2]
  source: /azure/service-bus-messaging/message-browsing
  definition:
    en: >-
      To read a message without locking or removing it. A peek does not count as a delivery. It is not the same as
      peek-lock.
    th: การอ่าน message โดยไม่ lock และไม่ลบ การ peek ไม่นับเป็น delivery และเป็นคนละอย่างกับ peek-lock
  serviceBus:
    en: Up to 250 messages in one call. It also shows locked and deferred messages.
    th: ได้ครั้งละไม่เกิน 250 message และเห็น message ที่ถูก lock หรือ defer อยู่ด้วย
  storageQueue:
    en: Up to 32 visible messages, from the front of the queue. It gives no pop receipt.
    th: ได้ไม่เกิน 32 message จากหัว queue เฉพาะที่ไม่ได้ถูกซ่อน และจะไม่ได้ pop receipt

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
    th: >-
      การรับประกัน delivery แบบหนึ่ง แม้ consumer จะ crash ก็ไม่ทำให้ message หาย แต่ message
      อาจถูกประมวลผลมากกว่าหนึ่งครั้ง
  serviceBus:
    en: With peek-lock, the default mode.
    th: ได้เมื่อใช้ peek-lock ซึ่งเป็นค่า default
  storageQueue:
    en: Always.
    th: เป็นแบบนี้เสมอ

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
    th: การรับประกัน delivery แบบหนึ่ง receiver จะไม่ได้รับ message เดิมซ้ำ แต่ message อาจหายได้ถ้าเกิด crash
  serviceBus:
    en: With receive-and-delete.
    th: ได้เมื่อใช้ receive-and-delete
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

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
    th: >-
      handler จะเป็น idempotent ถ้าประมวลผล message เดิมสองครั้ง แล้วได้ผลเหมือนทำครั้งเดียว เช่น ตรวจก่อนตัดเงิน
      ว่าคำสั่งซื้อนี้จ่ายไปแล้วหรือยัง

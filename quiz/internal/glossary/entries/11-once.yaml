- term: duplicate detection
  topics: [duplicate-detection]
  prose: [duplicate detection]
  names: [duplicate, window, dedup, deduplication, dedupe, enable-duplicate-detection, duplicate detection window]
  code: [RequiresDuplicateDetection, DuplicateDetectionHistoryTimeWindow]
  see: [MessageId, idempotent, exactly once]
  rules: [SB-DUP-1, SB-DUP-2, SB-DUP-5, SB-CFG-6, SB-CFG-7, SB-LIM-7, SB-TIER-2, SQ-PUT-3]
  source: /azure/service-bus-messaging/duplicate-detection
  definition:
    en: >-
      A queue or topic remembers each `MessageId` for a time, called the window. If the same id is sent again in the
      window, the send succeeds but the new message is dropped. This does not prevent redelivery.
    th: >-
      queue หรือ topic จะจำ `MessageId` ไว้ช่วงเวลาหนึ่ง เรียกว่า window ถ้าส่ง id เดิมมาอีกภายใน window การส่งจะสำเร็จ
      แต่ message ใหม่จะถูกทิ้ง ฟีเจอร์นี้ไม่ได้ป้องกัน redelivery
  serviceBus:
    en: >-
      Standard and Premium. Off by default: turn it on when you create the entity. The window is 10 minutes by default,
      and can be 20 seconds to 7 days. In .NET, `CreateQueueOptions` has its own default, of 1 minute.
    th: >-
      มีใน Standard และ Premium ปิดอยู่โดย default ต้องเปิดตอนสร้าง entity ส่วน window มี default 10 นาที ตั้งได้ตั้งแต่
      20 วินาทีถึง 7 วัน แต่ใน .NET นั้น `CreateQueueOptions` มี default ของตัวเองคือ 1 นาที
  storageQueue:
    en: Not available. A repeated send stores a second message.
    th: ไม่รองรับ ถ้าส่งซ้ำก็จะได้ message เพิ่มอีกรายการ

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
    th: >-
      เป้าหมายที่ให้แต่ละ message มีผลเพียงครั้งเดียว ไม่มี receive mode ไหนทำได้ด้วยตัวเอง ต้องใช้ peek-lock กัน
      message หาย ใช้ duplicate detection กันการส่งซ้ำ และใช้ handler ที่ idempotent รับมือ redelivery

- term: transaction
  topics: [transactions]
  prose: [transaction]
  names: [atomic, all or nothing, commit, rollback]
  code: [TransactionScope]
  see: [send-via, batch]
  rules: [SB-TX-1, SB-TX-2, SB-TX-3, SB-TX-7, SB-TIER-2, CH-CMP-7, SB-TX-4]
  source: /azure/service-bus-messaging/service-bus-transactions
  definition:
    en: >-
      A group of operations that all succeed or all fail, such as "complete this message and send the next one". A
      commit makes them take effect, and a rollback cancels them. A receive is not part of it. It covers only Service
      Bus, not your database.
    th: >-
      กลุ่มของ operation ที่ต้องสำเร็จทั้งหมด หรือล้มเหลวทั้งหมด เช่น "complete message นี้ แล้วส่ง message ถัดไป" การ
      commit ทำให้ทั้งหมดมีผล ส่วน rollback คือยกเลิกทั้งหมด การ receive ไม่นับอยู่ใน transaction และ transaction
      ครอบคลุมเฉพาะ Service Bus ไม่รวม database ของเรา
  serviceBus:
    en: >-
      Standard and Premium. Up to 100 messages, and 2 minutes from the first operation. By default it covers one entity.
    th: >-
      มีใน Standard และ Premium ได้ไม่เกิน 100 message และ 2 นาทีนับจาก operation แรก โดย default ครอบคลุม entity เดียว
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

- term: send-via
  topics: [transactions]
  prose: [send-via, cross-entity transaction]
  except: [send via]
  names: [transfer queue, transfer dead-letter queue]
  code: [EnableCrossEntityTransactions]
  see: [transaction, autoforwarding]
  rules: [SB-TX-4, SB-TX-5, SB-TX-6, SB-DLQ-12, SB-TIER-2, CH-CMP-7]
  source: /azure/service-bus-messaging/service-bus-transactions
  definition:
    en: >-
      The way in which one transaction covers several entities. Its sends first go through the entity that you receive
      from. The broker then moves them to their destinations.
    th: >-
      วิธีที่ทำให้ transaction เดียวครอบคลุมหลาย entity โดย message ที่ส่งจะผ่าน entity ที่เรา receive อยู่ก่อน แล้ว
      broker จึงย้ายต่อไปยังปลายทาง
  serviceBus:
    en: >-
      Standard and Premium. In .NET, set `EnableCrossEntityTransactions`. If the destination is full or disabled, the
      message goes to the transfer dead-letter queue of the source.
    th: >-
      มีใน Standard และ Premium ใน .NET ให้ตั้ง `EnableCrossEntityTransactions` ถ้าปลายทางเต็มหรือถูกปิดใช้งาน message
      จะไปอยู่ใน transfer dead-letter queue ของต้นทาง
  storageQueue:
    en: No transactions.
    th: ไม่มี transaction

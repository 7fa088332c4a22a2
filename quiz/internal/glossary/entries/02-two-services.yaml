- term: Service Bus
  topics: [choosing, sdk, protocols, receive-modes, lock-expiry, dead-letter, fifo, session-state, topics,
    autoforwarding, filters, payloads, request-reply, multicast-reply, multiplexing, multiplexed-reply,
    duplicate-detection, transactions, time-to-live, scheduled-delivery, deferral, batching, prefetch, throttling,
    access-control, geo-recovery]
  prose: [Service Bus]
  names: [Azure Service Bus, Service Bus queue, ASB, SB]
  see: [Storage queue, choosing a service, tier, namespace]
  rules: [SB-CMP-1, SB-TIER-1, SB-TIER-2]
  source: /azure/service-bus-messaging/service-bus-messaging-overview
  definition:
    en: >-
      Azure's message broker for business messages. It has queues and topics, and features such as sessions,
      transactions, duplicate detection and dead-letter queues.
    th: >-
      message broker ของ Azure สำหรับ message ทางธุรกิจ มี queue และ topic พร้อมฟีเจอร์อย่าง session, transaction,
      duplicate detection และ dead-letter queue

- term: Storage queue
  topics: [storage-basics, progress-tracking]
  prose: [Storage queue, Queue Storage]
  names: [Azure Queue Storage, Azure Storage queue, Azure queue, storage, storage basics]
  see: [Service Bus, choosing a service, storage account, visibility timeout]
  rules: [SB-CMP-2, SQ-ACC-1, SQ-SIZE-1, SQ-SIZE-6, SQ-TTL-1, SQ-VIS-1, SQ-GET-1]
  source: /azure/storage/queues/storage-queues-introduction
  definition:
    en: >-
      A simple queue in an Azure storage account. The service is called Queue Storage. It holds a very large number of
      small messages, and has few other features.
    th: >-
      queue แบบเรียบง่ายที่อยู่ใน storage account ของ Azure ตัว service ชื่อ Queue Storage เก็บ message
      ขนาดเล็กได้จำนวนมหาศาล แต่มีฟีเจอร์อื่นไม่มาก
  limits:
    en: >-
      A message is at most 64 KB. By default it lives for 7 days, and a receive hides it for 30 seconds. One receive
      returns up to 32 messages.
    th: >-
      message ใหญ่ได้ไม่เกิน 64 KB โดย default มีอายุ 7 วัน และถูกซ่อน 30 วินาทีหลัง receive การ receive
      ครั้งหนึ่งได้ไม่เกิน 32 message

- term: choosing a service
  topics: [choosing]
  names: [choose, choosing, compare, comparison, Service Bus vs Storage queue]
  see: [Service Bus, Storage queue, event]
  rules: [SB-CMP-1, SB-CMP-2, SB-CMP-3]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      Look for a requirement that only one service meets. Both have at-least-once delivery, load leveling, delayed
      delivery, peek, SAS and RBAC, so these do not decide.
    th: >-
      ให้หา requirement ที่มีแค่ service เดียวทำได้ ทั้งคู่มี at-least-once delivery, load leveling, การหน่วงเวลาส่ง,
      peek, SAS และ RBAC เรื่องเหล่านี้จึงใช้ตัดสินไม่ได้
  serviceBus:
    en: >-
      Choose it for FIFO, receiving without polling, duplicate detection, transactions, automatic dead-lettering,
      topics, at-most-once delivery, AMQP, or messages above 64 KB.
    th: >-
      เลือกเมื่อต้องการ FIFO, การรับโดยไม่ต้อง poll, duplicate detection, transaction, การ dead-letter อัตโนมัติ, topic,
      at-most-once delivery, AMQP หรือ message ที่ใหญ่กว่า 64 KB
  storageQueue:
    en: >-
      Choose it for more than 80 GB in one queue, for saving progress in the message, or for server-side logs of every
      request.
    th: >-
      เลือกเมื่อ queue เดียวต้องเก็บเกิน 80 GB ต้องบันทึกความคืบหน้าไว้ใน message หรือต้องมี server-side log ของทุก
      request

- term: tier
  topics: [choosing, message-size, throttling]
  prose: [tier]
  names: [pricing tier, SKU, Basic, Standard, Premium, Basic tier, Standard tier, Premium tier]
  see: [messaging unit, message size, throttling]
  rules: [SB-TIER-1, SB-TIER-2, SB-TIER-3, SB-TIER-11, SQ-ACC-3, SB-TIER-4]
  source: /azure/service-bus-messaging/service-bus-premium-messaging
  definition:
    en: >-
      The price level of a Service Bus namespace: Basic, Standard or Premium. The tier decides the features and the
      limits.
    th: >-
      ระดับราคาของ namespace ใน Service Bus ได้แก่ Basic, Standard และ Premium โดย tier เป็นตัวกำหนดฟีเจอร์และขีดจำกัด
  serviceBus:
    en: >-
      Basic has queues and scheduled messages. Standard adds topics, sessions, transactions, duplicate detection and
      autoforwarding. Premium adds its own CPU and memory, messages up to 100 MB, private endpoints, geo-disaster
      recovery and Geo-Replication.
    th: >-
      Basic มี queue และ scheduled message ส่วน Standard เพิ่ม topic, session, transaction, duplicate detection และ
      autoforwarding ส่วน Premium เพิ่ม CPU และ memory ของตัวเอง, message ใหญ่ถึง 100 MB, private endpoint, geo-disaster
      recovery และ Geo-Replication
  storageQueue:
    en: No tiers. Queues exist only in standard general-purpose storage accounts.
    th: ไม่มี tier และใช้ queue ได้เฉพาะใน storage account แบบ standard general-purpose

- term: message size
  topics: [message-size]
  names: [size, large message, 64 KB, 256 KB, 100 MB]
  code: [MessageSizeExceeded, MaxMessageSizeInKilobytes]
  see: [claim check, queue size, Base64, tier]
  rules: [SB-TIER-4, SB-SEND-7, SB-ERR-1, SQ-SIZE-1, SQ-SIZE-2]
  source: /azure/service-bus-messaging/service-bus-quotas
  definition:
    en: How large one message may be. The send of a larger message is rejected. For larger data, use a claim check.
    th: ขนาดสูงสุดของ message หนึ่งรายการ ถ้าใหญ่กว่านี้ การส่งจะถูกปฏิเสธ ข้อมูลที่ใหญ่กว่านี้ให้ใช้ claim check
  serviceBus:
    en: >-
      256 KB on Basic and Standard. On Premium, 1 MB by default, and up to 100 MB over AMQP. The properties count too.
      The error is `MessageSizeExceeded`.
    th: >-
      256 KB บน Basic และ Standard ส่วน Premium มี default 1 MB และเพิ่มได้ถึง 100 MB เมื่อใช้ AMQP ขนาดนี้นับรวม
      property ด้วย ถ้าเกินจะได้ error `MessageSizeExceeded`
  storageQueue:
    en: 64 KB. With Base64 encoding, that is 48 KB of data.
    th: 64 KB ถ้า encode เป็น Base64 จะใส่ข้อมูลจริงได้ 48 KB

- term: queue size
  topics: [large-backlog]
  names: [large backlog, entity size, capacity, quota, 80 GB]
  code: [QuotaExceeded, ServiceBusQuotaExceededError, MaxSizeInMegabytes]
  see: [backlog, message size, partition]
  rules: [SB-TIER-6, SB-ERR-2, SB-CMP-2, CH-TRAP-1, CH-CMP-16]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      How much all the messages of one queue may take together. The figure 80 GB is about a whole queue, never about one
      message.
    th: ขนาดรวมสูงสุดของ message ทั้งหมดใน queue เดียว ตัวเลข 80 GB หมายถึงทั้ง queue ไม่ใช่ขนาดของ message เดียว
  serviceBus:
    en: >-
      1 GB by default. Up to 5 GB on Basic and Standard, or 80 GB with partitions. Up to 80 GB on Premium. A send to a
      full queue is rejected with `QuotaExceeded`. Dead letters take space too.
    th: >-
      default คือ 1 GB บน Basic และ Standard ได้ถึง 5 GB หรือ 80 GB เมื่อใช้ partition บน Premium ได้ถึง 80 GB ถ้า queue
      เต็ม การส่งจะถูกปฏิเสธด้วย `QuotaExceeded` และ dead letter ก็กินพื้นที่ด้วย
  storageQueue:
    en: Far more than 80 GB. Microsoft's pages give 500 TiB or more.
    th: มากกว่า 80 GB หลายเท่า เอกสารของ Microsoft ระบุไว้ที่ 500 TiB ขึ้นไป

- term: claim check
  topics: [message-size]
  prose: [claim check]
  names: [claim check pattern]
  see: [message size, blob]
  rules: [SQ-SIZE-5, SB-TIER-4]
  source: /azure/architecture/patterns/claim-check
  definition:
    en: >-
      A way to send data that is too large for a message. Store the data as a blob (a file in Azure Blob Storage), and
      send a small message with its address. It works with both services.
    th: >-
      วิธีส่งข้อมูลที่ใหญ่เกินขนาด message คือเก็บข้อมูลเป็น blob (ไฟล์ใน Azure Blob Storage) แล้วส่ง message เล็ก ๆ
      ที่บอกที่อยู่ของ blob นั้น ใช้ได้กับทั้งสอง service

- term: blob
  topics: [message-size]
  prose: [blob]
  names: [Blob Storage, blob container]
  see: [claim check, storage account]
  rules: [SQ-SIZE-5, CH-EG-6]
  source: /azure/storage/blobs/storage-blobs-introduction
  definition:
    en: >-
      A file in a storage account. Blobs are kept in containers, which are like folders. The service is called Blob
      Storage.
    th: ไฟล์ใน storage account โดย blob จะเก็บอยู่ใน container ซึ่งคล้ายกับ folder ตัว service ชื่อ Blob Storage

- term: server-side logs
  topics: [server-logs]
  prose: [server-side log]
  names: [server logs, logs, logging, transaction logs, audit, Storage Analytics, diagnostic setting]
  see: [choosing a service]
  rules: [SQ-LOG-1, SQ-LOG-2, CH-CMP-14, CH-PICK-3]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A record, written by the service, of each request to a queue. Microsoft calls these requests transactions. If you
      need such logs, choose a Storage queue.
    th: >-
      log ที่ service บันทึกไว้เอง ว่ามี request อะไรมาที่ queue บ้าง Microsoft เรียก request เหล่านี้ว่า transaction
      ถ้าต้องมี log แบบนี้ให้เลือก Storage queue
  serviceBus:
    en: Not available, says Microsoft's comparison of the two services.
    th: ไม่รองรับ ตามเอกสารของ Microsoft ที่เปรียบเทียบสอง service นี้
  storageQueue:
    en: >-
      Off by default. Turn on a diagnostic setting with the categories `StorageRead`, `StorageWrite` and
      `StorageDelete`.
    th: >-
      ปิดอยู่โดย default เปิดได้ด้วย diagnostic setting โดยเลือกหมวด `StorageRead`, `StorageWrite` และ `StorageDelete`

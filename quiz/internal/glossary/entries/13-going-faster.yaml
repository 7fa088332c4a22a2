- term: batch
  topics: [batching]
  prose: [batch]
  names: [client-side batching, round trip]
  code: [ServiceBusMessageBatch, CreateMessageBatchAsync, TryAddMessage, SendMessagesAsync, create_message_batch]
  see: [prefetch, credit, transaction]
  rules: [SB-SEND-3, SB-SEND-4, SB-TIER-5, SB-RECV-8, SQ-PUT-1, SQ-GET-1, CH-CMP-6, SQ-DEL-1]
  source: /azure/service-bus-messaging/service-bus-performance-improvements
  definition:
    en: >-
      Several messages that are sent or received in one call. It is faster, because the client waits for one round trip
      to the broker and back, not one for each message.
    th: >-
      message หลายรายการ ที่ส่งหรือรับในการเรียกครั้งเดียว วิธีนี้เร็วกว่า เพราะ client รอ round trip ไปกลับกับ broker
      แค่รอบเดียว ไม่ต้องรอทีละ message
  serviceBus:
    en: >-
      You can send and receive batches. A batch that you send is at most 256 KB; on Premium, 1 MB. `TryAddMessage`
      returns false if the message does not fit. Each message is still settled alone.
    th: >-
      ทั้งส่งและรับเป็น batch ได้ batch ที่ส่งต้องไม่เกิน 256 KB หรือ 1 MB บน Premium ถ้าใส่ message เพิ่มไม่ได้
      `TryAddMessage` จะคืนค่า false และยังต้อง settle ทีละ message
  storageQueue:
    en: A receive returns up to 32 messages. Each send and each delete is for one message.
    th: receive ได้ครั้งละไม่เกิน 32 message ส่วนการส่งและการลบต้องทำทีละ message

- term: prefetch
  topics: [prefetch]
  prose: [prefetch, prefetch count]
  names: [prefetch buffer]
  code: [PrefetchCount, prefetch_count]
  see: [lock duration, batch, processor]
  rules: [SB-PRE-1, SB-PRE-2, SB-PRE-3, SB-PRE-5, CH-CMP-6]
  source: /azure/service-bus-messaging/service-bus-prefetch
  definition:
    en: >-
      The client fetches messages into its memory before your code asks for them. This is faster, but their locks can
      expire while they wait there. In receive-and-delete mode, a crash loses them.
    th: >-
      client ดึง message มาพักไว้ใน memory ก่อนที่โค้ดของเราจะขอ ทำให้เร็วขึ้น แต่ lock อาจหมดอายุระหว่างที่รออยู่ และใน
      mode receive-and-delete ถ้า crash ก็จะเสีย message เหล่านั้นไป
  serviceBus:
    en: >-
      `PrefetchCount` is 0 (off) by default. Nothing renews the locks of the messages that wait in memory.
    th: >-
      `PrefetchCount` มี default เป็น 0 (ปิด) และไม่มีการ renew lock ให้ message ที่รออยู่ใน memory
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

- term: throttling
  topics: [throttling]
  prose: [throttle]
  names: [rate limit, throughput, 50009, 503]
  code: [ServiceBusy, ServerBusy, ServiceBusServerBusyError]
  see: [credit, messaging unit, retry policy]
  rules: [SB-THR-1, SB-THR-5, SB-THR-6, SQ-SCALE-1, SQ-SCALE-2, SQ-SCALE-5, SB-TIER-10, SQ-SCALE-4]
  source: /azure/service-bus-messaging/service-bus-throttling
  definition:
    en: >-
      The service rejects requests because too many arrive in a short time. The client should wait and try again. The
      SDK does this for you.
    th: service ปฏิเสธ request เพราะมีเข้ามามากเกินไปในเวลาสั้น ๆ client ควรรอแล้วลองใหม่ ซึ่ง SDK ทำให้อยู่แล้ว
  serviceBus:
    en: >-
      Basic and Standard allow a namespace 1,000 operations each second. Premium has no fixed limit: it depends on the
      messaging units. The error is `ServiceBusy`, with code 50009.
    th: >-
      Basic และ Standard ให้ 1,000 operation ต่อวินาทีต่อ namespace ส่วน Premium ไม่มีเพดานตายตัว ขึ้นกับจำนวน messaging
      unit โดย error ที่ได้คือ `ServiceBusy` รหัส 50009
  storageQueue:
    en: >-
      About 2,000 messages of 1 KB each second for a queue, and 20,000 for a storage account. Above that, requests can
      fail with 503 `ServerBusy`.
    th: >-
      ประมาณ 2,000 message (ขนาด 1 KB) ต่อวินาทีต่อ queue และ 20,000 ต่อ storage account ถ้าเกิน request อาจได้ error
      503 `ServerBusy`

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
    th: >-
      หน่วยที่ tier Standard ใช้นับปริมาณงานของ namespace เมื่อใช้ credit ของวินาทีนั้นหมด request จะถูก throttle
      จนถึงวินาทีถัดไป
  serviceBus:
    en: >-
      1,000 credits each second. To send, receive or peek a message costs 1, also in a batch. Each filter that is tested
      costs 1. To create, read, update or delete an entity costs 10. Premium has no credits.
    th: >-
      ได้ 1,000 credit ต่อวินาที การส่ง รับ หรือ peek ใช้ message ละ 1 แม้จะอยู่ใน batch การตรวจ filter ใช้ครั้งละ 1
      การสร้าง อ่าน แก้ไข หรือลบ entity ใช้ 10 ส่วน Premium ไม่ใช้ credit
  storageQueue:
    en: No credits.
    th: ไม่ใช้ credit

- term: messaging unit
  topics: [throttling]
  prose: [messaging unit]
  names: [MU]
  see: [tier, throttling]
  rules: [SB-TIER-3, SB-TIER-11, SB-THR-6, SB-BILL-5, SQ-SCALE-2]
  source: /azure/service-bus-messaging/service-bus-premium-messaging
  definition:
    en: >-
      CPU and memory that belong to one Premium namespace alone. You pay for each unit by the hour. Add units when the
      namespace needs more speed.
    th: >-
      CPU และ memory ที่จัดไว้ให้ namespace แบบ Premium ใช้โดยเฉพาะ คิดเงินแต่ละ unit เป็นรายชั่วโมง เพิ่ม unit
      ได้เมื่อต้องการให้เร็วขึ้น
  serviceBus:
    en: >-
      Premium only: 1, 2, 4, 8 or 16 messaging units (MU) for each partition. You can change the number at any time.
    th: มีเฉพาะ Premium เลือกได้ 1, 2, 4, 8 หรือ 16 messaging unit (MU) ต่อ partition และเปลี่ยนจำนวนได้ทุกเมื่อ
  storageQueue:
    en: Not available. For more speed, use more queues, and then more storage accounts.
    th: ไม่รองรับ ถ้าต้องการให้เร็วขึ้น ให้เพิ่ม queue แล้วจึงเพิ่ม storage account

- term: retry policy
  topics: [throttling, duplicate-detection]
  prose: [retry policy]
  names: [retry, transient error]
  code: [ServiceBusRetryOptions, MaxRetries, TryTimeout, ServiceTimeout]
  see: [throttling, duplicate detection, redelivery, back-off]
  rules: [SB-RETRY-1, SB-RETRY-2, SB-RETRY-4, SB-SEND-2, SQ-RETRY-1, SQ-RETRY-2]
  source: /azure/service-bus-messaging/service-bus-messaging-exceptions-latest
  definition:
    en: >-
      The SDK repeats a call that failed for a temporary reason. It waits longer before each new try, which is called
      back-off. A repeated send can store a second copy. The policy never runs your handler again.
    th: >-
      ถ้าล้มเหลวด้วยสาเหตุชั่วคราว SDK จะเรียกซ้ำ และรอนานขึ้นก่อนลองแต่ละครั้ง เรียกว่า back-off การส่งซ้ำอาจทำให้ได้
      message สองชุด retry policy จะไม่รัน handler ของเราซ้ำ
  serviceBus:
    en: In .NET, 3 retries by default. Each try may take 60 seconds.
    th: ใน .NET มี default คือ retry 3 ครั้ง แต่ละครั้งรอได้ 60 วินาที
  storageQueue:
    en: In .NET, 5 retries by default. Each try may take 100 seconds.
    th: ใน .NET มี default คือ retry 5 ครั้ง แต่ละครั้งรอได้ 100 วินาที

- term: partition
  topics: [partitions, large-backlog, events]
  prose: [partition, partition key]
  names: [partitioned queue]
  code: [EnablePartitioning, PartitionKey]
  see: [queue size, Event Hubs, FIFO]
  rules: [SB-PART-1, SB-PART-2, SB-PART-5, SB-LIM-7, CH-EH-2, SB-CFG-11, SQ-SCALE-2]
  source: /azure/service-bus-messaging/service-bus-partitioning
  definition:
    en: >-
      One of several parts in which a queue, a topic or an event hub stores its data. Messages with the same partition
      key go to the same partition. There is no order between partitions.
    th: >-
      ส่วนย่อยที่ queue, topic หรือ event hub ใช้แบ่งเก็บข้อมูล โดย message ที่มี partition key เดียวกันจะอยู่ใน
      partition เดียวกัน และไม่มีลำดับระหว่าง partition
  serviceBus:
    en: >-
      Off by default. On Basic and Standard, a partitioned entity has 16. On Premium, you choose 1, 2 or 4 for the whole
      namespace.
    th: >-
      ปิดอยู่โดย default บน Basic และ Standard ถ้าเปิดใช้ entity จะมี 16 partition บน Premium เลือกได้ 1, 2 หรือ 4
      สำหรับทั้ง namespace
  storageQueue:
    en: No such setting. Use several queues instead.
    th: ไม่มีการตั้งค่านี้ ให้ใช้หลาย queue แทน

# In a section with a header, each row has as many cells, with | between them. The other sections are lists.
- title: {en: The two services, th: เปรียบเทียบสอง service}
  header: {en: Feature | Service Bus | Storage queue, th: หัวข้อ | Service Bus | Storage queue}
  rows:
    - en: Message size | 256 KB; Premium 1 MB, up to 100 MB | 64 KB (48 KB of data in Base64)
      th: ขนาด message | 256 KB; Premium 1 MB เพิ่มได้ถึง 100 MB | 64 KB (ข้อมูล 48 KB ถ้าใช้ Base64)
      rules: [SB-TIER-4, SQ-SIZE-1, SQ-SIZE-2]
    - en: Queue size | Up to 80 GB | Far more than 80 GB
      th: ขนาด queue | ไม่เกิน 80 GB | มากกว่า 80 GB หลายเท่า
      rules: [SB-TIER-6, SB-CMP-2]
    - en: Order | FIFO with sessions | Not guaranteed
      th: ลำดับ | FIFO เมื่อใช้ session | ไม่รับประกัน
      rules: [CH-CMP-1]
    - en: Delivery | At least once, or at most once | At least once
      th: การรับประกัน | at least once หรือ at most once | at least once
      rules: [CH-CMP-2]
    - en: Empty queue | Long polling | You must poll
      th: เมื่อ queue ว่าง | long polling | ต้อง poll เอง
      rules: [CH-CMP-3]
    - en: During work | Lock | Visibility timeout
      th: ระหว่างทำงาน | lock | visibility timeout
      rules: [SB-LOCK-1, SQ-GET-3]
    - en: After work | Complete | Delete with the pop receipt
      th: เมื่อทำเสร็จ | complete | ลบด้วย pop receipt
      rules: [SB-LOCK-3, SQ-DEL-1]
    - en: Poison message | Dead-letter queue | Check `DequeueCount`
      th: poison message | dead-letter queue | ตรวจ `DequeueCount` เอง
      rules: [CH-CMP-9]
    - en: Save progress | Session state | Update the message
      th: บันทึก progress | session state | update message
      rules: [CH-CMP-11]
    - en: Batches | Send and receive | Receive only, up to 32
      th: batch | ทั้งส่งและรับ | เฉพาะรับ ไม่เกิน 32
      rules: [CH-CMP-6]
    - en: Delayed delivery | Scheduled message | Up to 7 days
      th: หน่วงเวลาส่ง | scheduled message | ไม่เกิน 7 วัน
      rules: [CH-CMP-10]
    - en: Topics | Standard and Premium | No
      th: topic | Standard และ Premium | ไม่มี
      rules: [SB-TIER-2, CH-CMP-13]
    - en: Transactions | Standard and Premium | No
      th: transaction | Standard และ Premium | ไม่มี
      rules: [SB-TIER-2, CH-CMP-7]
    - en: Duplicate detection | Standard and Premium | No
      th: duplicate detection | Standard และ Premium | ไม่มี
      rules: [SB-TIER-2, CH-CMP-8]
    - en: Server-side logs | No | Yes
      th: server-side log | ไม่มี | มี
      rules: [CH-CMP-14]
    - en: Protocol | AMQP 1.0, and REST | REST
      th: protocol | AMQP 1.0 และ REST | REST
      rules: [CH-CMP-21]
    - en: SDK class | `ServiceBusClient` | `QueueClient`
      th: class ใน SDK | `ServiceBusClient` | `QueueClient`
      rules: [SB-SDK-1, SQ-NET-1]

- title: {en: Service Bus defaults, th: ค่า default ของ Service Bus}
  header: {en: Setting | Default | Limit, th: การตั้งค่า | default | ขีดจำกัด}
  rows:
    - en: Receive mode | Peek-lock | -
      th: receive mode | peek-lock | -
      rules: [SB-RECV-4]
    - en: Lock duration | 1 minute | 5 minutes
      th: lock duration | 1 นาที | 5 นาที
      rules: [SB-CFG-1]
    - en: Max delivery count | 10 | Cannot be turned off
      th: max delivery count | 10 | ปิดไม่ได้
      rules: [SB-CFG-2]
    - en: Time to live | Unlimited | 14 days on Basic
      th: time to live | ไม่จำกัด | 14 วันบน Basic
      rules: [SB-CFG-3]
    - en: Dead-letter on expiry | Off | -
      th: dead-letter เมื่อหมดอายุ | ปิด | -
      rules: [SB-CFG-4]
    - en: Sessions, duplicate detection | Off | Set only at creation
      th: session, duplicate detection | ปิด | ตั้งได้ตอนสร้างเท่านั้น
      rules: [SB-CFG-5, SB-CFG-6, SB-LIM-7]
    - en: Duplicate detection window | 10 minutes | 20 seconds to 7 days
      th: duplicate detection window | 10 นาที | 20 วินาที ถึง 7 วัน
      rules: [SB-CFG-7]
    - en: Prefetch count | 0 | -
      th: prefetch count | 0 | -
      rules: [SB-PRE-1]
    - en: Processor's concurrent calls | 1 | -
      th: concurrent call ของ processor | 1 | -
      rules: [SB-PROC-1]
    - en: Processor's lock renewal | 5 minutes | -
      th: การ renew lock ของ processor | 5 นาที | -
      rules: [SB-PROC-1]

- title: {en: Storage queue defaults, th: ค่า default ของ Storage queue}
  header: {en: Setting | Default | Limit, th: การตั้งค่า | default | ขีดจำกัด}
  rows:
    - en: Visibility timeout | 30 seconds | 7 days
      th: visibility timeout | 30 วินาที | 7 วัน
      rules: [SQ-VIS-1]
    - en: Time to live | 7 days | None; -1 never expires
      th: time to live | 7 วัน | ไม่จำกัด; -1 คือไม่หมดอายุ
      rules: [SQ-TTL-1, SQ-TTL-2]
    - en: Messages in one receive | 1 | 32
      th: message ต่อการ receive | 1 | 32
      rules: [SQ-GET-1]
    - en: "Functions: `batchSize` | 16 | 32"
      th: "Functions: `batchSize` | 16 | 32"
      rules: [FN-QSET-1]
    - en: "Functions: `maxDequeueCount` | 5 | -"
      th: "Functions: `maxDequeueCount` | 5 | -"
      rules: [FN-QSET-5]

- title: {en: Choices, th: เลือกอะไรดี}
  header: {en: You need | Choose, th: ถ้าต้องการ | ให้เลือก}
  rows:
    - en: More than 80 GB, or a log of each request | Storage queue
      th: เก็บเกิน 80 GB หรือ log ของทุก request | Storage queue
      rules: [CH-PICK-1, CH-PICK-3]
    - en: One consumer for each message | A queue
      th: consumer รายเดียวต่อ message | queue
      rules: [SB-RECV-1]
    - en: A copy for each application | A topic with subscriptions
      th: สำเนาให้ทุก application | topic กับ subscription
      rules: [SB-TOP-1]
    - en: Only some messages in a subscription | A filter; delete `$Default`
      th: ให้ subscription รับแค่บาง message | filter และลบ `$Default`
      rules: [SB-TOP-2, SB-TOP-3]
    - en: Guaranteed order | Sessions
      th: รับประกันลำดับ | session
      rules: [SB-ORD-3]
    - en: No loss when a consumer crashes | Peek-lock
      th: message ไม่หายเมื่อ consumer crash | peek-lock
      rules: [SB-RECV-4]
    - en: No second copy after a repeated send | Duplicate detection
      th: ส่งซ้ำแล้วไม่เกิดสำเนา | duplicate detection
      rules: [SB-DUP-1]
    - en: Several operations, all or nothing | A transaction
      th: หลาย operation ต้องสำเร็จด้วยกัน | transaction
      rules: [SB-TX-1]
    - en: Delivery at a set time | A scheduled message
      th: ส่งถึงตามเวลาที่กำหนด | scheduled message
      rules: [SB-SCH-1]
    - en: To keep a received message for later | Deferral
      th: พัก message ที่รับแล้วไว้ทำทีหลัง | deferral
      rules: [SB-DEF-1]
    - en: Data that is too large for a message | Claim check
      th: ส่งข้อมูลที่ใหญ่เกิน message | claim check
      rules: [SQ-SIZE-5]
    - en: To match a reply to its request | `CorrelationId`
      th: จับคู่ reply กับ request | `CorrelationId`
      rules: [SB-PAT-1]
    - en: To state the format of the body | `ContentType`
      th: บอกรูปแบบของ body | `ContentType`
      rules: [SB-MSG-5]
    - en: Access with no stored secret | Managed identity with a role
      th: เข้าถึงได้โดยไม่เก็บ secret | managed identity กับ role
      rules: [SB-RBAC-3]
    - en: Messages copied to another region | Geo-Replication (Premium)
      th: คัดลอก message ไปอีก region | Geo-Replication (Premium)
      rules: [SB-GEO-3]
    - en: To react to single events | Event Grid
      th: ตอบสนองต่อ event ทีละรายการ | Event Grid
      rules: [CH-EVT-1]
    - en: A large stream that you can read again | Event Hubs
      th: stream ขนาดใหญ่ที่อ่านซ้ำได้ | Event Hubs
      rules: [CH-EVT-1]

- title: {en: "Traps: all of these are true", th: "จุดที่มักพลาด: ทุกข้อนี้เป็นจริง"}
  rows:
    - en: 80 GB is the size of a whole queue, never of one message.
      th: 80 GB คือขนาดของทั้ง queue ไม่ใช่ของ message เดียว
      rules: [CH-TRAP-1]
    - en: Size the consumers for the average load, not for the peak.
      th: เตรียม consumer ให้พอกับโหลดเฉลี่ย ไม่ใช่ช่วง peak
      rules: [CH-PAT-1]
    - en: More consumers on one queue or subscription do not get more copies.
      th: เพิ่ม consumer ใน queue หรือ subscription เดียวกัน ไม่ได้ทำให้มีสำเนาเพิ่ม
      rules: [SB-RECV-1]
    - en: Long polling only makes a receive wait. A peek locks nothing.
      th: long polling แค่ทำให้การ receive รอ ส่วน peek ไม่ lock อะไรเลย
      rules: [CH-TRAP-2, SB-PEEK-1]
    - en: Receive-and-delete removes the message before the work, not after it.
      th: receive-and-delete ลบ message ก่อนทำงาน ไม่ใช่หลังทำเสร็จ
      rules: [SB-RECV-2]
    - en: Peek-lock is not exactly once. Make the handler idempotent.
      th: peek-lock ไม่ใช่ exactly once จึงต้องเขียน handler ให้ idempotent
      rules: [SB-RECV-4, CH-PAT-2]
    - en: An abandoned message is available again at once.
      th: message ที่ถูก abandon จะกลับมาให้รับได้ทันที
      rules: [SB-LOCK-4]
    - en: An expired lock raises the delivery count, also in a prefetch buffer.
      th: lock ที่หมดอายุก็ทำให้ delivery count เพิ่ม แม้จะรออยู่ใน prefetch buffer
      rules: [SB-DC-2]
    - en: A dead-letter queue never empties itself. A topic has none; its subscriptions do.
      th: dead-letter queue ไม่ล้างตัวเอง ส่วน topic ไม่มี dead-letter queue แต่ทุก subscription มี
      rules: [SB-DLQ-1, SB-DLQ-4]
    - en: An expired message is dropped, unless dead-lettering on expiry is on.
      th: message ที่หมดอายุจะถูกทิ้ง เว้นแต่เปิดให้ dead-letter เมื่อหมดอายุ
      rules: [SB-TTL-3]
    - en: Duplicates are found by `MessageId`. The second send still succeeds.
      th: การหา message ซ้ำดูจาก `MessageId` และการส่งครั้งที่สองยังถือว่าสำเร็จ
      rules: [SB-DUP-1, SB-DUP-2]
    - en: A deferred message never returns by itself. Ask for its sequence number.
      th: message ที่ defer ไว้จะไม่กลับมาเอง ต้องขอด้วย sequence number
      rules: [SB-DEF-1, SB-DEF-2]
    - en: A filter cannot read the body. A correlation filter tests only equality.
      th: filter อ่าน body ไม่ได้ และ correlation filter เทียบได้แค่ว่าเท่ากัน
      rules: [SB-TOP-2, F-CORR-2]
    - en: Each matching rule with an action makes one more copy.
      th: ทุก rule ที่ match และมี action จะทำให้มีสำเนาเพิ่มอีกชุด
      rules: [SB-TOP-5]
    - en: The broker does not route by `ReplyTo`. The responder's code does.
      th: broker ไม่ route ตาม `ReplyTo` โค้ดของผู้ตอบต้องทำเอง
      rules: [SB-MSG-4]
    - en: Basic has no topics, sessions, transactions or duplicate detection.
      th: Basic ไม่มี topic, session, transaction และ duplicate detection
      rules: [SB-TIER-2]
    - en: Geo-disaster recovery copies entities and settings, but no messages.
      th: geo-disaster recovery คัดลอกแค่ entity กับการตั้งค่า ไม่คัดลอก message
      rules: [SB-GEO-1]
    - en: A Storage receive only hides the message. Delete it with the newest pop receipt.
      th: การ receive จาก Storage queue แค่ซ่อน message ต้องลบเองด้วย pop receipt ล่าสุด
      rules: [SQ-GET-3, SQ-POP-1]
    - en: A Storage queue's message count may be too high.
      th: จำนวน message ที่ Storage queue รายงาน อาจมากกว่าความจริง
      rules: [SQ-CNT-1]
    - en: Storage queues do not dead-letter. Azure Functions uses `QUEUE-poison`, and expects Base64 by default.
      th: Storage queue ไม่มี dead-letter ส่วน Azure Functions ใช้ `QUEUE-poison` และโดย default คาดว่าจะได้ Base64
      rules: [SQ-DQ-2, FN-Q-9, FN-QSET-6]

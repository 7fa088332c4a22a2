- term: event
  topics: [events]
  names: [notification, message or event, discrete event]
  see: [message, Event Grid, Event Hubs]
  rules: [CH-EVT-1]
  source: /azure/service-bus-messaging/compare-messaging-services
  definition:
    en: >-
      A report that something has happened, such as "a file was created". Its sender expects no particular action. A
      message is different: its sender expects some work to be done.
    th: >-
      การแจ้งว่ามีบางอย่างเกิดขึ้นแล้ว เช่น "มีไฟล์ถูกสร้าง" ผู้ส่งไม่ได้คาดหวังให้ใครทำอะไร ต่างจาก message
      ที่ผู้ส่งคาดหวังว่า ผู้รับจะทำงานบางอย่าง

- term: Event Grid
  topics: [events]
  prose: [Event Grid]
  names: [Azure Event Grid]
  see: [event, custom topic, event subscription, Event Hubs, Service Bus]
  rules: [CH-EVT-1, CH-EG-1, CH-EG-4, CH-EG-6, CH-EG-7, CH-EG-5]
  source: /azure/event-grid/delivery-and-retry
  definition:
    en: >-
      A service that pushes single events to the programs that subscribe to them. Use it to react to a change, such as a
      new blob. Delivery is at least once, in no guaranteed order.
    th: >-
      service ที่ push event ทีละรายการไปยังโปรแกรมที่ subscribe ไว้ ใช้ตอบสนองต่อการเปลี่ยนแปลง เช่น มี blob ใหม่
      รับประกันแบบ at least once แต่ไม่รับประกันลำดับ
  limits:
    en: >-
      An event is at most 1 MB. By default, Event Grid tries up to 30 times, for up to 1,440 minutes (one day). It does
      not retry after the HTTP status 400 or 413. Dead-lettering, to a blob container, is off by default.
    th: >-
      event ใหญ่ได้ไม่เกิน 1 MB โดย default แล้ว Event Grid จะลองส่งไม่เกิน 30 ครั้ง ภายใน 1,440 นาที (หนึ่งวัน) และไม่
      retry ถ้าได้ HTTP status 400 หรือ 413 ส่วนการ dead-letter ลง blob container ปิดอยู่โดย default

- term: custom topic
  topics: [events]
  prose: [custom topic, system topic]
  names: [Event Grid topic, custom event]
  see: [Event Grid, event subscription, CloudEvents]
  rules: [CH-EG-9]
  source: /azure/event-grid/custom-topics
  definition:
    en: >-
      The Event Grid topic to which your application publishes its own events. A system topic is different: it has the
      events of an Azure service, and only that service publishes to it.
    th: >-
      topic ของ Event Grid ที่ application ของเราใช้ publish event ของตัวเอง ต่างจาก system topic ซึ่งมี event ของ
      service ใน Azure และมีแต่ service นั้นที่ publish เข้าไปได้

- term: event subscription
  topics: [events]
  prose: [event subscription]
  names: [advanced filter]
  code: [includedEventTypes, subjectBeginsWith, subjectEndsWith, advancedFilters]
  see: [Event Grid, custom topic, webhook]
  rules: [CH-EG-9, CH-EG-10, CH-EG-11]
  source: /azure/event-grid/event-filtering
  definition:
    en: >-
      It says which events of an Event Grid topic go to which handler. It filters by event type, by subject, or by the
      event's data with an advanced filter. It also has the settings for retries and dead-lettering.
    th: >-
      ตัวกำหนดว่า event ไหนของ topic ใน Event Grid จะส่งไปให้ handler ใด กรองได้ตาม event type, subject หรือตาม data ของ
      event ด้วย advanced filter และเป็นที่ตั้งค่า retry กับการ dead-letter ด้วย

- term: webhook
  topics: [events]
  prose: [webhook]
  see: [event subscription, Event Grid]
  rules: [CH-EG-2, CH-EG-9]
  source: /azure/event-grid/delivery-and-retry
  definition:
    en: A URL of yours that accepts HTTP POST requests. Event Grid calls it to deliver events.
    th: URL ของเราที่รับ request แบบ HTTP POST ซึ่ง Event Grid จะเรียกเพื่อส่ง event
  limits:
    en: It must answer within 30 seconds, with a status from 200 to 204. Otherwise the delivery has failed.
    th: ต้องตอบภายใน 30 วินาที ด้วย status 200 ถึง 204 ไม่เช่นนั้นถือว่าส่งไม่สำเร็จ

- term: CloudEvents
  topics: [events]
  prose: [CloudEvents]
  names: [event schema, Event Grid schema]
  see: [custom topic, event]
  rules: [CH-EG-9]
  source: /azure/event-grid/cloud-event-schema
  definition:
    en: >-
      An open standard for the format of an event, with fields such as `type`, `source`, `id` and `data`. Event Grid
      accepts it, and also a format of its own.
    th: >-
      มาตรฐานเปิดสำหรับรูปแบบของ event มี field เช่น `type`, `source`, `id` และ `data` โดย Event Grid
      รับได้ทั้งรูปแบบนี้ และรูปแบบของตัวเอง

- term: Event Hubs
  topics: [events]
  prose: [Event Hub]
  names: [Azure Event Hubs, stream, event stream, telemetry, Kafka, Capture]
  see: [event, consumer group, checkpoint, partition]
  rules: [CH-EVT-1, CH-EH-1, CH-EH-2, CH-EH-7, CH-EH-6]
  source: /azure/event-hubs/event-hubs-features
  definition:
    en: >-
      A service for very large streams of events, such as telemetry or logs. Reading removes nothing, so events can be
      read again until their retention time ends. Order is kept only inside a partition.
    th: >-
      service สำหรับ stream ของ event ปริมาณมหาศาล เช่น telemetry หรือ log การอ่านไม่ได้ลบอะไรออก จึงอ่าน event
      ซ้ำได้จนกว่าจะพ้น retention และรักษาลำดับเฉพาะภายใน partition เดียวกัน
  limits:
    en: >-
      Events are kept for up to 1 day on Basic, 7 days on Standard, and 90 days on Premium and Dedicated. Basic has no
      Kafka protocol and no Capture, which saves the stream to storage. There are no locks and no dead-letter queue.
    th: >-
      เก็บ event ได้นานสุด 1 วันบน Basic, 7 วันบน Standard และ 90 วันบน Premium กับ Dedicated โดย Basic ไม่รองรับ
      protocol Kafka และไม่มี Capture ที่ใช้บันทึก stream ลง storage ทุก tier ไม่มี lock และไม่มี dead-letter queue

- term: consumer group
  topics: [events]
  prose: [consumer group]
  see: [Event Hubs, checkpoint, subscription]
  rules: [CH-EH-3, CH-EH-7]
  source: /azure/event-hubs/event-hubs-features
  definition:
    en: One application's own view of an event hub. Each consumer group reads all the events, at its own speed.
    th: >-
      มุมมองที่ application หนึ่งมีต่อ event hub แต่ละ consumer group อ่าน event ได้ครบทุกรายการ ด้วยความเร็วของตัวเอง
  limits:
    en: An event hub can have 1 on Basic, 20 on Standard, and 100 on Premium.
    th: event hub หนึ่งมีได้ 1 กลุ่มบน Basic, 20 บน Standard และ 100 บน Premium

- term: checkpoint
  topics: [events]
  prose: [checkpoint]
  names: [offset]
  code: [EventProcessorClient]
  see: [Event Hubs, consumer group]
  rules: [CH-EH-4]
  source: /azure/event-hubs/event-hubs-features
  definition:
    en: >-
      The position that an Event Hubs reader has saved for one partition, usually in Blob Storage. After a crash, it
      reads again from the last checkpoint.
    th: >-
      ตำแหน่งที่ผู้อ่าน Event Hubs บันทึกไว้สำหรับแต่ละ partition มักเก็บใน Blob Storage หลังเกิด crash จะอ่านใหม่จาก
      checkpoint ล่าสุด

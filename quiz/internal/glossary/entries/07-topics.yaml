- term: topic
  topics: [topics]
  prose: [topic]
  names: [Service Bus topic]
  code: [get_topic_sender]
  see: [subscription, publish/subscribe, queue]
  rules: [SB-TOP-1, SB-SEND-1, SB-TIER-2, SB-LIM-3, CH-CMP-13]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      An entity that copies each message to its subscriptions. You send to a topic as you send to a queue, but you
      receive from a subscription. Use a topic when several applications each need the message.
    th: >-
      entity ที่ทำสำเนาของแต่ละ message ให้ subscription ของมัน ส่งเข้า topic เหมือนส่งเข้า queue แต่เวลารับต้องรับจาก
      subscription ใช้ topic เมื่อหลาย application ต้องได้ message เดียวกัน
  serviceBus:
    en: Standard and Premium. Up to 2,000 subscriptions for each topic.
    th: มีใน Standard และ Premium แต่ละ topic มีได้ถึง 2,000 subscription
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

- term: subscription
  topics: [topics]
  prose: [subscription]
  except: [Azure subscription]
  names: [topic subscription, subscriber]
  code: [get_subscription_receiver]
  see: [topic, rule, competing consumers]
  rules: [SB-TOP-1, SB-TOP-6, SB-RECV-1, SB-DLQ-1, SB-LIM-3, SB-CFG-1, SB-DC-7, CH-CMP-13]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      A queue that belongs to a topic, with its own copies of the topic's messages. It gets only messages that are sent
      after it is created. It is not an Azure subscription, through which you pay for your resources.
    th: >-
      queue ที่สังกัด topic และมีสำเนา message ของ topic เป็นของตัวเอง จะได้เฉพาะ message ที่ส่งมาหลังสร้าง subscription
      แล้ว เป็นคนละอย่างกับ Azure subscription ที่ใช้จ่ายค่า resource
  serviceBus:
    en: Up to 2,000 for each topic. Each has its own rules, lock duration, delivery counts and dead-letter queue.
    th: มีได้ถึง 2,000 ต่อ topic แต่ละตัวมี rule, lock duration, delivery count และ dead-letter queue ของตัวเอง
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

- term: publish/subscribe
  topics: [topics]
  prose: [publish/subscribe, pub/sub]
  names: [publish and subscribe, fan-out, one-to-many]
  see: [topic, subscription, Event Grid]
  rules: [SB-TOP-1, CH-CMP-13, CH-PICK-12]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      A sender sends a message once, and every interested application gets its own copy. The sender does not know who
      they are. In a queue, only one consumer gets each message.
    th: >-
      sender ส่ง message ครั้งเดียว แล้วทุก application ที่สนใจจะได้สำเนาของตัวเอง โดย sender ไม่ต้องรู้ว่ามีใครบ้าง
      ต่างจาก queue ที่แต่ละ message ไปถึง consumer เพียงรายเดียว
  serviceBus:
    en: Use a topic, with one subscription for each application.
    th: ใช้ topic โดยสร้าง subscription แยกให้แต่ละ application
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

- term: autoforwarding
  topics: [autoforwarding]
  prose: [auto-forward]
  names: [forwarding, forward, chaining, hop]
  code: [ForwardTo, ForwardDeadLetteredMessagesTo, MaxTransferHopCountExceeded]
  see: [subscription, send-via]
  rules: [SB-FWD-1, SB-FWD-2, SB-FWD-3, SB-FWD-4, SB-FWD-5, SB-TIER-2, CH-CMP-12, SB-DLQ-8]
  source: /azure/service-bus-messaging/service-bus-auto-forwarding
  definition:
    en: >-
      The broker moves each message of a queue or subscription to another queue or topic in the same namespace. You
      cannot receive from the source. If the destination is full or disabled, the source dead-letters the message.
    th: >-
      broker ย้ายทุก message ของ queue หรือ subscription ไปยัง queue หรือ topic อื่นใน namespace เดียวกัน
      เราจะรับจากต้นทางไม่ได้ ถ้าปลายทางเต็มหรือถูกปิดใช้งาน ต้นทางจะ dead-letter message นั้น
  serviceBus:
    en: >-
      Standard and Premium. Set `ForwardTo` on the source, which cannot have sessions. A message can make up to 4 hops.
      If it needs more, it is dead-lettered with `MaxTransferHopCountExceeded`.
    th: >-
      มีใน Standard และ Premium ตั้ง `ForwardTo` ที่ต้นทาง ซึ่งต้องไม่ใช้ session ส่งต่อได้ไม่เกิน 4 hop ถ้าเกินจะถูก
      dead-letter ด้วยเหตุผล `MaxTransferHopCountExceeded`
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

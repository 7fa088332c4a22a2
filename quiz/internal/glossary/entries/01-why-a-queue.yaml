- term: queue
  topics: [load-leveling]
  prose: [queue]
  names: [message queue, queueing]
  see: [message, topic, Service Bus, Storage queue]
  rules: [SB-RECV-1, CH-PAT-1, SB-NAME-2, SQ-NAME-1, SQ-NAME-2, SB-TIER-8, SQ-CAP-2]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      A place where messages wait until a program takes them. The sender and the receiver do not need to run at the same
      time. Each message goes to one receiver at a time.
    th: >-
      ที่พัก message ไว้จนกว่าจะมีโปรแกรมมารับไป sender กับ receiver ไม่จำเป็นต้องทำงานพร้อมกัน แต่ละ message จะส่งให้
      receiver ทีละรายเท่านั้น
  serviceBus:
    en: >-
      Up to 10,000 queues and topics in a Basic or Standard namespace. A name has up to 260 characters, and letter case
      does not matter.
    th: >-
      namespace แบบ Basic หรือ Standard มี queue และ topic รวมกันได้ไม่เกิน 10,000 ชื่อยาวได้ถึง 260 ตัวอักษร
      ตัวพิมพ์เล็กหรือใหญ่ถือว่าเหมือนกัน
  storageQueue:
    en: Any number of queues. A name has 3 to 63 lowercase letters, digits and hyphens.
    th: สร้าง queue ได้ไม่จำกัดจำนวน ชื่อยาว 3 ถึง 63 ตัวอักษร ใช้ได้เฉพาะตัวพิมพ์เล็ก ตัวเลข และขีดกลาง

- term: message
  topics: [payloads]
  prose: [message]
  code: [ServiceBusMessage, ServiceBusReceivedMessage, QueueMessage]
  see: [body, message size, event]
  rules: [SB-MSG-1, SQ-SIZE-6, CH-EVT-1, SB-TIER-4, SQ-SIZE-1]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: Data that one program sends to another, usually to ask for some work, such as "ship this order".
    th: ข้อมูลที่ส่งระหว่างโปรแกรม ส่วนใหญ่เพื่อสั่งให้ทำงานบางอย่าง เช่น "จัดส่งคำสั่งซื้อนี้"
  serviceBus:
    en: >-
      A body of any bytes, system properties and application properties. Up to 256 KB on Basic and Standard, and 100 MB
      on Premium.
    th: >-
      ประกอบด้วย body ที่เป็น byte อะไรก็ได้ กับ system properties และ application properties ใหญ่ได้ถึง 256 KB บน Basic
      และ Standard และ 100 MB บน Premium
  storageQueue:
    en: Only text, and a few fields that the service sets. Up to 64 KB.
    th: มีแค่ข้อความ กับ field ไม่กี่ตัวที่ service กำหนดให้ ใหญ่ได้ถึง 64 KB

- term: producer
  topics: [load-leveling]
  prose: [producer, sender]
  names: [publisher, send, enqueue]
  code: [ServiceBusSender, CreateSender, SendMessageAsync, get_queue_sender, send_messages]
  see: [consumer, batch]
  rules: [SB-SEND-1, SQ-PUT-1]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      A program that sends messages. It is also called a sender, or a publisher. When a send succeeds, the message is
      stored. It may not be processed yet.
    th: >-
      โปรแกรมที่ส่ง message เรียกอีกอย่างว่า sender หรือ publisher การส่งสำเร็จแปลว่า message ถูกเก็บไว้แล้ว
      แต่อาจยังไม่ได้ประมวลผล

- term: consumer
  topics: [load-leveling]
  prose: [consumer, receiver]
  names: [worker, receive, dequeue]
  code: [ServiceBusReceiver, CreateReceiver, ReceiveMessageAsync, get_queue_receiver, receive_messages]
  see: [producer, competing consumers, receive mode]
  rules: [SB-RECV-1, SB-LIM-4, CH-CMP-20]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: A program that receives messages and processes them. It is also called a receiver, or a worker.
    th: โปรแกรมที่รับ message ไปประมวลผล เรียกอีกอย่างว่า receiver หรือ worker
  serviceBus:
    en: Up to 5,000 AMQP connections to one namespace.
    th: เปิด connection แบบ AMQP ได้ไม่เกิน 5,000 ต่อ namespace
  storageQueue:
    en: Any number of clients.
    th: มี client ได้ไม่จำกัดจำนวน

- term: broker
  topics: [load-leveling]
  prose: [broker]
  names: [message broker]
  see: [Service Bus, queue]
  rules: [SB-SEND-1]
  source: /azure/service-bus-messaging/service-bus-messaging-overview
  definition:
    en: >-
      The service between the producers and the consumers. It stores each message, and gives it to a consumer that asks
      for one.
    th: service ที่อยู่ตรงกลางระหว่าง producer กับ consumer ทำหน้าที่เก็บ message แล้วส่งให้ consumer ที่มาขอรับ

- term: backlog
  topics: [load-leveling, large-backlog]
  prose: [backlog]
  names: [queue length, queue depth, active messages]
  code: [activeMessageCount]
  see: [queue size, load leveling, approximate message count]
  rules: [CH-PAT-1, CLI-SB-6, SB-TIER-6, SB-CMP-2]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      The messages that wait in a queue. The backlog grows while messages arrive faster than the consumers process them.
    th: message ที่ยังค้างรออยู่ใน queue ถ้า message เข้ามาเร็วกว่าที่ consumer ประมวลผลได้ backlog ก็จะโตขึ้นเรื่อย ๆ
  serviceBus:
    en: Up to 80 GB in one queue.
    th: ไม่เกิน 80 GB ต่อ queue
  storageQueue:
    en: Far more than 80 GB in one queue.
    th: queue เดียวเก็บได้มากกว่า 80 GB หลายเท่า

- term: load leveling
  topics: [load-leveling]
  prose: [load leveling, load levelling]
  names: [queue-based load leveling, temporal decoupling, decoupling, loose coupling]
  see: [backlog, competing consumers]
  rules: [CH-PAT-1, SB-RECV-1, SB-CMP-3]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      A queue stores the messages of a busy time, and the consumers process them later. So you size the consumers for
      the average load, not for the peak. The cost is that messages wait. Both services do this.
    th: >-
      queue เก็บ message ในช่วงที่งานเข้ามาก แล้วให้ consumer ทยอยทำทีหลัง จึงเตรียม consumer ให้พอกับโหลดเฉลี่ยก็พอ
      ไม่ต้องเผื่อถึงช่วง peak ข้อเสียคือ message ต้องรอ ทั้งสอง service ทำแบบนี้ได้

- term: competing consumers
  topics: [load-leveling]
  prose: [competing consumer]
  names: [load balancing, competing receivers]
  see: [consumer, subscription, FIFO]
  rules: [CH-PAT-2, SB-RECV-1]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      Several consumers receive from one queue, and each message goes to only one of them. More consumers give more
      speed, not more copies. Messages can then finish in any order.
    th: >-
      consumer หลายตัวรับจาก queue เดียวกัน แต่ละ message จะไปถึง consumer เพียงตัวเดียว เพิ่ม consumer
      แล้วงานจะเร็วขึ้น แต่ไม่ได้สำเนาเพิ่ม และ message อาจเสร็จไม่ตรงตามลำดับ

- term: polling
  topics: [long-polling]
  prose: [poll]
  names: [short polling]
  see: [long polling, host.json]
  rules: [SQ-GET-2, CH-CMP-3, CH-COST-1]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A consumer asks for messages again and again, and sleeps when there are none. A long sleep delays messages. A
      short sleep makes many empty requests, and each one is billed.
    th: >-
      consumer ถามหา message ซ้ำไปเรื่อย ๆ และพักรอเมื่อยังไม่มี ถ้าพักนานจะได้ message ช้า ถ้าพักสั้น จะมี request
      เปล่าจำนวนมาก ซึ่งเสียเงินทุกครั้ง
  serviceBus:
    en: >-
      Not needed: it has long polling.
    th: ไม่ต้องใช้ เพราะมี long polling
  storageQueue:
    en: >-
      Needed: a receive returns at once, even if the queue is empty.
    th: ต้องใช้ เพราะการ receive จะตอบกลับทันที แม้ queue จะว่าง

- term: long polling
  topics: [long-polling]
  prose: [long polling, long poll]
  code: [maxWaitTime, max_wait_time]
  see: [polling, peek-lock]
  rules: [SB-RECV-5, SB-RECV-6, SQ-GET-2, CH-TRAP-2]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A receive on an empty queue waits, and returns as soon as a message arrives. Long polling only makes the call
      wait. It does not decide whether the message stays in the queue.
    th: >-
      เมื่อ queue ว่าง การ receive จะรอ แล้วตอบกลับทันทีที่มี message เข้ามา long polling แค่ทำให้การเรียกนั้นรอ
      ไม่ได้กำหนดว่า message จะยังอยู่ใน queue หรือไม่
  serviceBus:
    en: >-
      A receive in .NET waits up to 60 seconds by default. If no message arrives, it returns nothing, which is not an
      error.
    th: ใน .NET การ receive รอได้ถึง 60 วินาทีโดย default ถ้าไม่มี message เข้ามา จะได้ผลลัพธ์ว่าง ซึ่งไม่ใช่ error
  storageQueue:
    en: Not available. The consumer must poll.
    th: ไม่รองรับ ดังนั้น consumer ต้อง poll เอง

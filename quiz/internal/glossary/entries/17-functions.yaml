- term: Azure Functions
  topics: [functions]
  prose: [Azure Functions, function app]
  names: [function, Functions host, instance, serverless]
  see: [trigger, binding, host.json]
  rules: [FN-Q-7, FN-SB-3, FN-SCALE-1]
  source: /azure/azure-functions/functions-triggers-bindings
  definition:
    en: >-
      A service that runs a function of yours when something happens, such as the arrival of a message. Its host
      receives the messages for you. When the backlog grows, it can add instances: more machines that run your function.
    th: >-
      service ที่รัน function ของเราเมื่อมีเหตุการณ์เกิดขึ้น เช่น มี message เข้ามา โดย host จะรับ message ให้เอง เมื่อ
      backlog โตขึ้นก็เพิ่ม instance หรือเครื่องที่รัน function ได้

- term: trigger
  topics: [functions]
  prose: [trigger]
  names: [queue trigger, Service Bus trigger, Storage queue trigger]
  code: [ServiceBusTrigger, QueueTrigger, service_bus_queue_trigger, service_bus_topic_trigger, queue_trigger,
    ServiceBusMessageActions, IsSessionsEnabled]
  see: [binding, host.json, poison queue]
  rules: [FN-BIND-1, FN-BIND-2, FN-BIND-4, FN-BIND-6, FN-SB-1, FN-SB-3, FN-SB-4, FN-SB-5, FN-Q-7, FN-Q-8, FN-Q-9,
    FN-QSET-5, SB-CFG-2, FN-SB-9, FN-QSET-6]
  source: /azure/azure-functions/functions-triggers-bindings
  definition:
    en: >-
      What starts a function. Each function has exactly one trigger. A queue's trigger gives the message to the
      function, and removes it from the queue if the function succeeds.
    th: >-
      สิ่งที่ทำให้ function เริ่มทำงาน แต่ละ function มี trigger ได้ตัวเดียวและต้องมีเสมอ trigger ของ queue จะส่ง
      message ให้ function แล้วเอาออกจาก queue เมื่อ function ทำสำเร็จ
  serviceBus:
    en: >-
      `ServiceBusTrigger` uses peek-lock. It completes the message on success, and abandons it on an exception. The
      broker dead-letters it, by default after 10 deliveries. For sessions, set `IsSessionsEnabled`.
    th: >-
      `ServiceBusTrigger` ใช้ peek-lock ถ้าสำเร็จจะ complete ถ้าเกิด exception จะ abandon แล้ว broker จะ dead-letter โดย
      default เมื่อ delivery ครบ 10 ครั้ง ถ้าใช้ session ให้ตั้ง `IsSessionsEnabled`
  storageQueue:
    en: >-
      `QueueTrigger` polls, and deletes the message on success. By default, it expects Base64, and moves a message to
      `QUEUE-poison` after 5 failed tries.
    th: >-
      `QueueTrigger` ใช้การ poll และลบ message เมื่อสำเร็จ โดย default จะคาดว่า message เป็น Base64 และย้ายไป
      `QUEUE-poison` เมื่อล้มเหลวครบ 5 ครั้ง

- term: binding
  topics: [functions]
  prose: [binding]
  names: [output binding, input binding]
  code: [ServiceBusOutput, QueueOutput, service_bus_queue_output, queue_output]
  see: [trigger, app setting, Base64]
  rules: [FN-BIND-1, FN-BIND-3, FN-BIND-4]
  source: /azure/azure-functions/functions-triggers-bindings
  definition:
    en: >-
      A declaration that connects a function to another service, so that you write no client code. An output binding
      sends the function's result to a queue or a topic.
    th: >-
      การประกาศให้ function เชื่อมกับ service อื่น โดยไม่ต้องเขียนโค้ด client เอง output binding จะส่งผลลัพธ์ของ
      function ไปที่ queue หรือ topic

- term: host.json
  topics: [functions]
  prose: [host.json]
  code: [maxConcurrentCalls, batchSize, newBatchThreshold, maxPollingInterval]
  see: [trigger, poison queue, processor]
  rules: [FN-CFG-1, FN-QSET-1, FN-QSET-2, FN-QSET-3, FN-QSET-4, FN-QSET-5, FN-SBSET-1, FN-SB-5]
  source: /azure/azure-functions/functions-bindings-storage-queue
  definition:
    en: >-
      The file with the settings for all the functions of one function app. Its limits count for each function on each
      instance.
    th: ไฟล์ตั้งค่าของทุก function ใน function app เดียวกัน ขีดจำกัดในไฟล์นี้นับแยกต่อ function และต่อ instance
  serviceBus:
    en: >-
      Defaults: `maxConcurrentCalls` 16 for each core, `maxConcurrentSessions` 8, `prefetchCount` 0,
      `autoCompleteMessages` true, `maxAutoLockRenewalDuration` 5 minutes. The lock duration and the maximum delivery
      count are settings of the queue, not of this file.
    th: >-
      ค่า default คือ `maxConcurrentCalls` 16 ต่อ core, `maxConcurrentSessions` 8, `prefetchCount` 0,
      `autoCompleteMessages` true, `maxAutoLockRenewalDuration` 5 นาที ส่วน lock duration และ delivery count
      สูงสุดต้องตั้งที่ queue ไม่ใช่ในไฟล์นี้
  storageQueue:
    en: >-
      Defaults: `batchSize` 16 (32 at most), `newBatchThreshold` 8 for each core, `maxDequeueCount` 5,
      `maxPollingInterval` 1 minute, `visibilityTimeout` 0. Here, that timeout is the delay after a failure.
    th: >-
      ค่า default คือ `batchSize` 16 (สูงสุด 32), `newBatchThreshold` 8 ต่อ core, `maxDequeueCount` 5,
      `maxPollingInterval` 1 นาที, `visibilityTimeout` 0 ซึ่งในไฟล์นี้หมายถึง เวลาที่หน่วงหลังล้มเหลว

- term: app setting
  topics: [functions]
  prose: [app setting]
  names: [application setting]
  code: [AzureWebJobsStorage, AzureWebJobsServiceBus, fullyQualifiedNamespace, queueServiceUri]
  see: [trigger, connection string, managed identity]
  rules: [FN-CONN-1, FN-CONN-2]
  source: /azure/azure-functions/functions-bindings-service-bus-trigger
  definition:
    en: >-
      A named value of a function app, which its code sees as an environment variable. The `Connection` of a trigger or
      a binding is the name of an app setting. It is never the connection string itself.
    th: >-
      ค่าที่ตั้งชื่อไว้ใน function app ซึ่งโค้ดจะเห็นเป็น environment variable ค่า `Connection` ของ trigger หรือ binding
      คือชื่อของ app setting ไม่ใช่ตัว connection string
  serviceBus:
    en: >-
      The default name is `AzureWebJobsServiceBus`. For a managed identity, put the namespace's host name in
      `NAME__fullyQualifiedNamespace`.
    th: >-
      ชื่อ default คือ `AzureWebJobsServiceBus` ถ้าใช้ managed identity ให้ใส่ host name ของ namespace ไว้ใน
      `NAME__fullyQualifiedNamespace`
  storageQueue:
    en: >-
      The default name is `AzureWebJobsStorage`. For a managed identity, put the account's queue address in
      `NAME__queueServiceUri`.
    th: >-
      ชื่อ default คือ `AzureWebJobsStorage` ถ้าใช้ managed identity ให้ใส่ที่อยู่ queue ของ account ไว้ใน
      `NAME__queueServiceUri`

- term: autoscaling
  topics: [autoscaling, flooded-database]
  prose: [autoscaling]
  names: [scale out, scale in, target-based scaling, flooded database]
  code: [functionAppScaleLimit]
  see: [Azure Functions, host.json, grace period]
  rules: [FN-SCALE-1, FN-SCALE-2, FN-SCALE-3]
  source: /azure/azure-functions/functions-target-based-scaling
  definition:
    en: >-
      Adding and removing instances as the load changes. Azure Functions divides the length of the queue by a target,
      and aims for that many instances. It adds at most 4 at a time.
    th: >-
      การเพิ่มและลด instance ตามปริมาณงาน Azure Functions จะหารความยาวของ queue ด้วยค่า target แล้วปรับจำนวน instance
      ให้เท่านั้น โดยเพิ่มได้ครั้งละไม่เกิน 4
  serviceBus:
    en: The target is `maxConcurrentCalls`, `maxConcurrentSessions` or `maxMessageBatchSize`.
    th: ค่า target คือ `maxConcurrentCalls`, `maxConcurrentSessions` หรือ `maxMessageBatchSize`
  storageQueue:
    en: The target is `batchSize`. While any message is visible, the length includes the hidden ones too.
    th: ค่า target คือ `batchSize` และถ้ามี message ที่มองเห็นอยู่ ความยาวจะนับรวมตัวที่ถูกซ่อนด้วย

- term: grace period
  topics: [deploy]
  prose: [grace period]
  names: [graceful shutdown, drain mode, deploy]
  see: [autoscaling, redelivery]
  rules: [FN-SCALE-6, SB-LOCK-7]
  source: /azure/azure-functions/event-driven-scaling
  definition:
    en: >-
      The time that an instance has to finish its work after it is told to stop. When Azure Functions removes an
      instance, it is up to 10 minutes on the Consumption plan, and up to 60 minutes on Flex Consumption and Premium.
    th: >-
      เวลาที่ instance มีไว้ทำงานให้เสร็จ หลังได้รับคำสั่งให้หยุด เมื่อ Azure Functions ลด instance จะให้เวลาไม่เกิน 10
      นาทีบน Consumption plan และไม่เกิน 60 นาทีบน Flex Consumption กับ Premium

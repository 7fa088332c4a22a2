- term: namespace
  topics: [sdk]
  prose: [namespace]
  names: [Service Bus namespace, fully qualified namespace, servicebus.windows.net]
  see: [entity, tier, storage account]
  rules: [SB-TOP-1, SB-NAME-1, SB-TIER-8]
  source: /azure/service-bus-messaging/service-bus-messaging-overview
  definition:
    en: >-
      The Service Bus resource that holds your queues and topics. You create it first. It has a tier, and a host name
      such as `contoso.servicebus.windows.net`.
    th: >-
      resource ของ Service Bus ที่ใช้เก็บ queue และ topic ต้องสร้างก่อนเป็นอย่างแรก แต่ละ namespace มี tier และมี host
      name เช่น `contoso.servicebus.windows.net`
  serviceBus:
    en: >-
      Its name has 6 to 50 characters, and is unique in all of Azure. It holds up to 10,000 queues and topics; on
      Premium, 1,000 for each messaging unit.
    th: >-
      ชื่อยาว 6 ถึง 50 ตัวอักษร และห้ามซ้ำกันทั้ง Azure มี queue และ topic รวมกันได้ถึง 10,000 ส่วน Premium ได้ 1,000
      ต่อ messaging unit
  storageQueue:
    en: No namespace. Queues are in a storage account.
    th: ไม่มี namespace เพราะ queue อยู่ใน storage account

- term: resource group
  topics: [sdk]
  prose: [resource group]
  names: [resource]
  see: [namespace, region, Azure CLI]
  rules: [CLI-SB-1, SB-RBAC-2]
  source: /azure/azure-resource-manager/management/overview
  definition:
    en: >-
      A folder for things that you create in Azure, which are called resources. A namespace and a storage account are
      resources. You create the resource group first.
    th: >-
      folder สำหรับเก็บสิ่งที่เราสร้างใน Azure ซึ่งเรียกว่า resource เช่น namespace และ storage account โดยต้องสร้าง
      resource group ก่อน

- term: region
  topics: [geo-recovery]
  prose: [region]
  names: [location]
  see: [availability zone, geo-disaster recovery, Geo-Replication]
  rules: [SB-GEO-3, SQ-RED-1]
  source: /azure/reliability/regions-overview
  definition:
    en: >-
      A part of the world in which Azure has data centres. You choose one when you create a namespace or a storage
      account.
    th: พื้นที่ส่วนหนึ่งของโลกที่ Azure มี data centre ตั้งอยู่ ต้องเลือกตอนสร้าง namespace หรือ storage account

- term: entity
  topics: [sdk]
  prose: [entity]
  names: [messaging entity]
  code: [MessagingEntityNotFound, MessagingEntityAlreadyExists, MessagingEntityDisabled]
  see: [queue, topic, subscription]
  rules: [SB-TOP-1, SB-LIM-7, SB-ERR-7, SQ-QUEUE-5]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: One word for a queue, a topic or a subscription in Service Bus.
    th: คำเรียกรวมของ queue, topic และ subscription ใน Service Bus
  serviceBus:
    en: >-
      You choose sessions, duplicate detection and partitions when you create an entity. You cannot turn them on or off
      later.
    th: >-
      ต้องเลือกว่าจะใช้ session, duplicate detection และ partition หรือไม่ตั้งแต่ตอนสร้าง entity
      จะมาเปิดหรือปิดทีหลังไม่ได้
  storageQueue:
    en: >-
      Only queues. A queue has no delivery settings: each request gives its own.
    th: มีแค่ queue และตัว queue ไม่มีการตั้งค่าเรื่อง delivery ต้องระบุเองในแต่ละ request

- term: AMQP
  topics: [protocols]
  prose: [AMQP]
  names: [Advanced Message Queuing Protocol, AMQP 1.0, protocol, AMQP over WebSockets, WebSockets, port, 5671, REST,
    HTTP, HTTPS, JMS]
  code: [TransportType, AmqpWebSockets, AmqpOverWebsocket]
  see: [SDK client, long polling]
  rules: [SB-NET-1, SQ-ACC-1, CH-CMP-21, SB-NET-2]
  source: /azure/service-bus-messaging/service-bus-amqp-overview
  definition:
    en: >-
      Advanced Message Queuing Protocol: an open standard for sending and receiving messages over a connection that
      stays open. The Service Bus SDKs use it.
    th: >-
      ย่อจาก Advanced Message Queuing Protocol เป็นมาตรฐานเปิดสำหรับรับส่ง message ผ่าน connection ที่เปิดค้างไว้ SDK
      ของ Service Bus ใช้ protocol นี้
  serviceBus:
    en: >-
      AMQP 1.0 on TCP ports 5671 and 5672. If a firewall blocks them, use AMQP over WebSockets on port 443. There is
      also a REST API over HTTPS. Premium supports JMS 2.0, the messaging API of Java.
    th: >-
      AMQP 1.0 ใช้ TCP port 5671 และ 5672 ถ้า firewall บล็อกไว้ ให้ใช้ AMQP over WebSockets ที่ port 443 นอกจากนี้ยังมี
      REST API ผ่าน HTTPS ส่วน Premium รองรับ JMS 2.0 ซึ่งเป็น messaging API ของ Java
  storageQueue:
    en: No AMQP. Only a REST API, over HTTP or HTTPS.
    th: ไม่มี AMQP มีแค่ REST API ผ่าน HTTP หรือ HTTPS

- term: connection string
  topics: [sdk, access-control]
  prose: [connection string]
  code: [from_connection_string]
  see: [shared access signature, managed identity]
  rules: [SB-SAS-1, SB-SAS-2, SB-RBAC-3, SQ-AUTH-2]
  source: /azure/service-bus-messaging/service-bus-sas
  definition:
    en: >-
      A text with the address of a service and a secret key. Anyone who has it can use the service. Microsoft recommends
      Microsoft Entra ID instead.
    th: >-
      ข้อความที่มีที่อยู่ของ service และ key ลับ ใครได้ไปก็ใช้ service นั้นได้ Microsoft จึงแนะนำให้ใช้ Microsoft Entra
      ID แทน
  serviceBus:
    en: >-
      It gives the rights of one shared access policy. A new namespace has the policy `RootManageSharedAccessKey`, with
      all rights.
    th: >-
      ได้สิทธิ์ตาม shared access policy ที่ระบุไว้ namespace ใหม่จะมี policy ชื่อ `RootManageSharedAccessKey`
      ซึ่งมีสิทธิ์ทุกอย่าง
  storageQueue:
    en: With an account key, it gives access to the whole storage account.
    th: ถ้าใช้ account key จะเข้าถึงได้ทั้ง storage account

- term: SDK client
  topics: [sdk]
  prose: [SDK]
  names: [client, client library, administration client]
  code: [ServiceBusClient, ServiceBusAdministrationClient, Azure.Messaging.ServiceBus, azure-servicebus]
  see: [producer, consumer, processor, QueueClient]
  rules: [SB-SDK-1, SB-SDK-2, SB-SDK-3, SB-SDK-7, SQ-NET-1]
  source: /azure/service-bus-messaging/service-bus-dotnet-get-started-with-queues
  definition:
    en: >-
      An SDK (software development kit) is Microsoft's library for your programming language. Its client is the object
      through which your code calls the service. Create one client, and reuse it.
    th: >-
      SDK (software development kit) คือ library ของ Microsoft สำหรับภาษาที่เราใช้ ส่วน client คือ object
      ที่โค้ดใช้เรียก service ควรสร้าง client ครั้งเดียวแล้วใช้ซ้ำ
  serviceBus:
    en: >-
      `ServiceBusClient` holds the connection, and creates senders and receivers. `ServiceBusAdministrationClient`
      creates queues, topics and subscriptions.
    th: >-
      `ServiceBusClient` ถือ connection และใช้สร้าง sender กับ receiver ส่วน `ServiceBusAdministrationClient` ใช้สร้าง
      queue, topic และ subscription
  storageQueue:
    en: >-
      `QueueServiceClient` is for the storage account, and `QueueClient` is for one queue.
    th: >-
      `QueueServiceClient` ใช้กับ storage account ส่วน `QueueClient` ใช้กับ queue เดียว

- term: processor
  topics: [sdk]
  prose: [processor]
  except: [Message Processor]
  names: [auto-complete, concurrency]
  code: [ServiceBusProcessor, CreateProcessor, StartProcessingAsync, StopProcessingAsync, AutoCompleteMessages,
    MaxConcurrentCalls]
  see: [handler, renew, prefetch]
  rules: [SB-PROC-1, SB-PROC-2, SB-PROC-3, SB-SDK-4, SQ-NET-3]
  source: /azure/service-bus-messaging/service-bus-dotnet-get-started-with-queues
  definition:
    en: >-
      An object of the .NET SDK that receives messages in a loop and calls your handler for each one. By default, it
      completes the message if the handler returns. It abandons the message if the handler throws an exception.
    th: >-
      object ใน SDK ของ .NET ที่วนรับ message แล้วเรียก handler ของเราทีละ message โดย default ถ้า handler ทำงานจบปกติ
      processor จะ complete ให้ ถ้า handler throw exception ก็จะ abandon ให้
  serviceBus:
    en: >-
      The defaults are peek-lock, `MaxConcurrentCalls` 1, `PrefetchCount` 0 and `AutoCompleteMessages` true. It renews a
      lock for up to 5 minutes.
    th: >-
      ค่า default คือ peek-lock, `MaxConcurrentCalls` 1, `PrefetchCount` 0 และ `AutoCompleteMessages` true และจะ renew
      lock ให้นานสุด 5 นาที
  storageQueue:
    en: No processor. Write your own loop, or use an Azure Functions trigger.
    th: ไม่มี processor ต้องเขียน loop เอง หรือใช้ trigger ของ Azure Functions

- term: handler
  topics: [sdk]
  prose: [handler]
  names: [message handler, error handler]
  code: [ProcessMessageAsync, ProcessErrorAsync]
  see: [processor, idempotent]
  rules: [SB-SDK-4, SB-PROC-2]
  source: /azure/service-bus-messaging/service-bus-dotnet-get-started-with-queues
  definition:
    en: >-
      Your function that processes one message. A processor needs two handlers: `ProcessMessageAsync` for messages, and
      `ProcessErrorAsync` for errors.
    th: >-
      function ของเราที่ประมวลผล message หนึ่งรายการ processor ต้องมี handler สองตัว คือ `ProcessMessageAsync` สำหรับ
      message และ `ProcessErrorAsync` สำหรับ error

- term: Azure CLI
  topics: [sdk, storage-basics]
  prose: [Azure CLI]
  names: [az, CLI, az servicebus, az storage, ISO 8601, PT5M]
  see: [resource group, namespace, SDK client]
  rules: [CLI-SB-1, CLI-SB-3, CLI-SQ-1, CLI-SQ-3]
  source: /azure/service-bus-messaging/service-bus-quickstart-cli
  definition:
    en: The command `az`, which creates and manages things in Azure from a terminal.
    th: คำสั่ง `az` ที่ใช้สร้างและจัดการสิ่งต่าง ๆ ใน Azure จาก terminal
  serviceBus:
    en: >-
      `az servicebus` manages namespaces and entities. It cannot send or receive messages. Times are in ISO 8601: `PT5M`
      is 5 minutes, and `P7D` is 7 days.
    th: >-
      `az servicebus` ใช้จัดการ namespace และ entity แต่ส่งหรือรับ message ไม่ได้ เวลาเขียนแบบ ISO 8601 เช่น `PT5M` คือ
      5 นาที และ `P7D` คือ 7 วัน
  storageQueue:
    en: >-
      `az storage queue` manages queues. `az storage message` has `put`, `get`, `peek`, `update`, `delete` and `clear`.
      Times are in seconds.
    th: >-
      `az storage queue` ใช้จัดการ queue ส่วน `az storage message` มีคำสั่ง `put`, `get`, `peek`, `update`, `delete` และ
      `clear` เวลามีหน่วยเป็นวินาที

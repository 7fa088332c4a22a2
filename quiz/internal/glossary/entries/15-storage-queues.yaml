- term: storage account
  topics: [storage-basics]
  prose: [storage account]
  names: [account, queue.core.windows.net]
  code: [QueueServiceClient]
  see: [Storage queue, namespace, account key]
  rules: [SQ-ACC-1, SQ-ACC-2, SQ-ACC-3, SQ-NET-1]
  source: /azure/storage/queues/storage-queues-introduction
  definition:
    en: >-
      The Azure resource that holds Storage queues, and also blobs, files and tables. A queue's address is
      `https://ACCOUNT.queue.core.windows.net/QUEUE`.
    th: >-
      resource ของ Azure ที่เก็บ Storage queue รวมทั้ง blob, file และ table ที่อยู่ของ queue คือ
      `https://ACCOUNT.queue.core.windows.net/QUEUE`
  limits:
    en: >-
      Its name has 3 to 24 lowercase letters and digits, and is unique in all of Azure. Only standard general-purpose
      accounts have queues.
    th: >-
      ชื่อยาว 3 ถึง 24 ตัว ใช้ได้เฉพาะตัวพิมพ์เล็กกับตัวเลข และห้ามซ้ำกันทั้ง Azure มี queue ได้เฉพาะ account แบบ
      standard general-purpose

- term: QueueClient
  topics: [storage-basics, sdk]
  prose: [QueueClient]
  code: [Azure.Storage.Queues, azure-storage-queue, CreateIfNotExists, ClearMessagesAsync]
  see: [SDK client, storage account, pop receipt]
  rules: [SQ-NET-1, SQ-NET-2, SQ-NET-3, SQ-NET-4, SQ-NET-6, SB-SDK-2]
  source: /azure/storage/queues/storage-quickstart-queues-dotnet
  definition:
    en: >-
      The SDK class for one Storage queue. It creates and deletes the queue. It also sends, peeks, receives, updates and
      deletes the queue's messages.
    th: >-
      class ใน SDK สำหรับ Storage queue หนึ่งตัว ใช้สร้างและลบ queue รวมทั้งส่ง, peek, รับ, update และลบ message ใน
      queue นั้น
  serviceBus:
    en: Only the retired SDKs had a class with this name. Use `ServiceBusClient`.
    th: class ชื่อนี้มีแค่ใน SDK รุ่นที่เลิกใช้แล้ว ให้ใช้ `ServiceBusClient`
  storageQueue:
    en: It is in the package `Azure.Storage.Queues`; for Python, `azure-storage-queue`.
    th: อยู่ใน package `Azure.Storage.Queues` ส่วนของ Python คือ `azure-storage-queue`

- term: Base64
  topics: [storage-basics, payloads]
  prose: [Base64]
  names: [encoding, 48 KB]
  code: [MessageEncoding, QueueMessageEncoding]
  see: [message size, trigger]
  rules: [SQ-SIZE-2, SQ-SIZE-3, SQ-NET-5, FN-QSET-6, FN-Q-13, SQ-SIZE-1, SB-MSG-1]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: A way to write any bytes as text. Every 3 bytes become 4 characters, so the data grows by a third.
    th: วิธีเขียน byte ใด ๆ ให้เป็นข้อความ ทุก 3 byte จะกลายเป็น 4 ตัวอักษร ข้อมูลจึงใหญ่ขึ้นหนึ่งในสาม
  serviceBus:
    en: >-
      Not needed: a body can be any bytes.
    th: ไม่ต้องใช้ เพราะ body เป็น byte อะไรก็ได้
  storageQueue:
    en: >-
      48 KB of data fills a message of 64 KB. By default, the SDK does not encode (`MessageEncoding`), but an Azure
      Functions trigger expects Base64.
    th: >-
      ข้อมูล 48 KB ก็เต็ม message ขนาด 64 KB แล้ว โดย default ตัว SDK จะไม่ encode ให้ (`MessageEncoding`) แต่ trigger
      ของ Azure Functions คาดว่าจะได้ Base64

- term: approximate message count
  topics: [storage-basics]
  prose: [approximate message count, ApproximateMessagesCount]
  names: [message count]
  code: [GetProperties, get_queue_properties]
  see: [backlog, QueueClient]
  rules: [SQ-CNT-1, SQ-CNT-2, SQ-NET-2, CH-CMP-23]
  source: /azure/storage/queues/storage-quickstart-queues-dotnet
  definition:
    en: >-
      The number of messages that a Storage queue reports. It includes invisible messages. It may be higher than the
      true number, but never lower.
    th: จำนวน message ที่ Storage queue รายงาน นับรวม message ที่ถูกซ่อนอยู่ด้วย อาจมากกว่าจำนวนจริง แต่จะไม่น้อยกว่า
  serviceBus:
    en: The count is exact.
    th: นับได้ตรงตามจริง
  storageQueue:
    en: Read `ApproximateMessagesCount` from the queue's properties.
    th: อ่านค่า `ApproximateMessagesCount` จาก property ของ queue

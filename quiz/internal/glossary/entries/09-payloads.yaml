- term: body
  topics: [payloads]
  prose: [body, payload]
  names: [message body]
  code: [BinaryData]
  see: [ContentType, serialization, message size]
  rules: [SB-MSG-1, SB-MSG-5, SQ-SIZE-3, SQ-SIZE-6]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: The data that a message carries. It is also called the payload. The service never looks inside it.
    th: ข้อมูลที่ message นำส่ง เรียกอีกอย่างว่า payload โดย service จะไม่เปิดดูข้างใน
  serviceBus:
    en: Any bytes. It may be empty.
    th: เป็น byte อะไรก็ได้ หรือจะว่างก็ได้
  storageQueue:
    en: Text. Encode other bytes as Base64.
    th: เป็นข้อความ ถ้าเป็นข้อมูล binary ต้อง encode เป็น Base64

- term: system properties
  topics: [payloads]
  prose: [system property, broker property]
  names: [properties, header, enqueued time]
  code: [EnqueuedTime]
  see: [application properties, MessageId, sequence number]
  rules: [SB-MSG-1, SB-MSG-2, SB-MSG-3, SB-LIM-1, SQ-PUT-2, SQ-GET-3]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      The fields of a message that Service Bus defines. They are also called broker properties. The sender sets some,
      such as `MessageId`. The broker sets others, such as `SequenceNumber` and `EnqueuedTime`, the time when it stored
      the message.
    th: >-
      field ของ message ที่ Service Bus นิยามไว้ เรียกอีกอย่างว่า broker properties บางตัว sender เป็นผู้กำหนด เช่น
      `MessageId` บางตัว broker เป็นผู้กำหนด เช่น `SequenceNumber` และ `EnqueuedTime` ซึ่งคือเวลาที่เก็บ message นั้น
  serviceBus:
    en: All the properties of a message (its header) may take 64 KB together.
    th: property ทั้งหมดของ message (เรียกว่า header) รวมกันได้ไม่เกิน 64 KB
  storageQueue:
    en: Only fields that the service sets, such as the id, the times and `DequeueCount`.
    th: มีแค่ field ที่ service กำหนดให้ เช่น id เวลาต่าง ๆ และ `DequeueCount`

- term: application properties
  topics: [payloads, filters]
  prose: [application property, user property, custom property]
  code: [ApplicationProperties, application_properties]
  see: [system properties, filter]
  rules: [SB-MSG-1, SB-LIM-1, SB-SDK-6, SQ-SIZE-6]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      Keys and values of your own on a message, outside the body. They are also called user properties. Filters can test
      them.
    th: คู่ key กับ value ที่เราใส่เองใน message โดยอยู่นอก body เรียกอีกอย่างว่า user properties และใช้ filter ตรวจได้
  serviceBus:
    en: Up to 32 KB for one property, and 64 KB for all properties together.
    th: ตัวละไม่เกิน 32 KB และทุก property รวมกันไม่เกิน 64 KB
  storageQueue:
    en: Not available. Put the data in the message's text.
    th: ไม่รองรับ ให้ใส่ข้อมูลไว้ในข้อความของ message

- term: ContentType
  topics: [payloads]
  prose: [content-type]
  except: [content type]
  names: [MIME type, MIME]
  see: [body, serialization]
  rules: [SB-MSG-5]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      A system property that tells the receiver the format of the body, as a MIME type such as `application/json`. It is
      only a label. It does not make the broker check, convert or encrypt the body.
    th: >-
      system property ที่บอก receiver ว่า body อยู่ในรูปแบบใด โดยระบุเป็น MIME type เช่น `application/json`
      เป็นแค่ป้ายบอกเท่านั้น broker ไม่ตรวจ ไม่แปลง และไม่ encrypt ตัว body ตามค่านี้

- term: serialization
  topics: [payloads]
  prose: [serialization, serialize, serialisation, serialise]
  names: [deserialize, JSON]
  see: [body, ContentType]
  rules: [SB-MSG-5, SB-MSG-6]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      To turn an object into bytes or text for the body, for example as JSON. Your code does this, and the receiver's
      code turns it back into an object.
    th: >-
      การแปลง object เป็น byte หรือข้อความเพื่อใส่ใน body เช่น แปลงเป็น JSON โค้ดของเราต้องทำเอง แล้วโค้ดฝั่ง receiver
      จะแปลงกลับเป็น object

- term: MessageId
  topics: [payloads, duplicate-detection]
  prose: [message id]
  see: [duplicate detection, CorrelationId, sequence number]
  rules: [SB-MSG-2, SB-LIM-2, SB-DUP-2, SQ-PUT-2, SB-SEND-5, SQ-SIZE-6]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      The property that identifies a message. Duplicate detection compares it, so build it from your own data, such as
      the number of a payment. Different messages need different values.
    th: >-
      property ที่ใช้ระบุตัว message และเป็นค่าที่ duplicate detection ใช้เทียบ จึงควรสร้างจากข้อมูลของเราเอง เช่น
      เลขที่การชำระเงิน และ message ที่ต่างกันต้องใช้ค่าต่างกัน
  serviceBus:
    en: The sender may set it, with up to 128 characters. Otherwise it is generated.
    th: sender กำหนดเองได้ ยาวไม่เกิน 128 ตัวอักษร ถ้าไม่กำหนดจะถูกสร้างให้
  storageQueue:
    en: The service chooses it. The sender cannot.
    th: service เป็นผู้กำหนด sender กำหนดเองไม่ได้

- term: CorrelationId
  topics: [payloads, request-reply]
  prose: [correlation id]
  see: [request/reply, MessageId, correlation filter]
  rules: [SB-MSG-2, SB-MSG-4, SB-PAT-1, SB-DUP-2]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      A system property that links related messages. A reply has the `MessageId` of its request here. You can also use
      it to follow one request through several services. The broker does not use it to find duplicates, and
      routes by it only if a filter tests it.
    th: >-
      system property ที่ใช้โยง message ที่เกี่ยวข้องกัน โดย reply จะใส่ `MessageId` ของ request ไว้ตรงนี้ และใช้ติดตาม
      request หนึ่งข้ามหลาย service ได้ด้วย broker ไม่ใช้ค่านี้หา message ซ้ำ และจะ route ตามค่านี้ก็ต่อเมื่อมี filter
      ตรวจค่านี้

- term: Subject
  topics: [payloads]
  names: [Label]
  code: [sys.Label]
  see: [system properties, correlation filter]
  rules: [SB-MSG-2, SB-SDK-6, F-NAME-8]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      A system property that says what a message is for, like the subject of an email. Older SDKs call it `Label`. A SQL
      filter reads it as `sys.Label`.
    th: >-
      system property ที่บอกว่า message นี้เป็นเรื่องอะไร เหมือนหัวเรื่องของอีเมล SDK รุ่นเก่าเรียกว่า `Label` และใน SQL
      filter ต้องเขียนว่า `sys.Label`

- term: sequence number
  topics: [payloads, deferral]
  prose: [sequence number]
  see: [deferral, scheduled message, MessageId]
  rules: [SB-ORD-1, SB-DEF-2, SB-SCH-2]
  source: /azure/service-bus-messaging/message-sequencing
  definition:
    en: >-
      A unique number that the broker gives to each message that it stores. You need it to receive a deferred message,
      or to cancel a scheduled one.
    th: >-
      เลขไม่ซ้ำที่ broker กำหนดให้ทุก message ที่เก็บไว้ ต้องใช้เลขนี้เพื่อรับ message ที่ defer ไว้ หรือยกเลิก
      scheduled message

- term: body
  topics: [payloads]
  prose: [body, payload]
  names: [message body, BinaryData]
  see: [ContentType, serialization, message size]
  rules: [SB-MSG-1, SB-MSG-5, SQ-SIZE-3, SQ-SIZE-6]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: The data that a message carries. It is also called the payload. The service never looks inside it.

- term: system properties
  topics: [payloads]
  prose: [system property, broker property]
  names: [properties, header, EnqueuedTime]
  see: [application properties, MessageId, sequence number]
  rules: [SB-MSG-1, SB-MSG-2, SB-MSG-3, SB-LIM-1, SQ-PUT-2]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      The fields of a message that Service Bus defines. They are also called broker properties. The sender sets some,
      such as `MessageId`. The broker sets others, such as `SequenceNumber`.

- term: application properties
  topics: [payloads, filters]
  prose: [application property, user property, custom property]
  see: [system properties, filter]
  rules: [SB-MSG-1, SB-LIM-1, SB-SDK-6, SQ-SIZE-6]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      Keys and values of your own on a message, outside the body. They are also called user properties. Filters can test
      them.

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
      only a label. The broker does not check, convert or encrypt the body.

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

- term: MessageId
  topics: [payloads, duplicate-detection]
  prose: [message id]
  see: [duplicate detection, CorrelationId, sequence number]
  rules: [SB-MSG-2, SB-LIM-2, SB-DUP-2, SQ-PUT-2]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      The property that identifies a message. Duplicate detection compares it, so build it from your own data, such as
      the order number.

- term: CorrelationId
  topics: [payloads, request-reply]
  prose: [correlation id]
  see: [request/reply, MessageId, correlation filter]
  rules: [SB-MSG-2, SB-MSG-4, SB-PAT-1]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      A system property that links related messages. A reply has the `MessageId` of its request here. You can also use
      it to follow one request through several services. The broker does not route by it, and does not use it to find
      duplicates.

- term: Subject
  topics: [payloads]
  names: [Label, sys.Label]
  see: [system properties, correlation filter]
  rules: [SB-MSG-2, SB-SDK-6, F-NAME-8]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      A system property that says what a message is for, like the subject of an email. Older SDKs call it `Label`. A SQL
      filter reads it as `sys.Label`.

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

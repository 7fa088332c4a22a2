- term: ReplyTo
  topics: [request-reply]
  prose: [reply-to]
  except: [reply to, replies to]
  names: [reply queue, To]
  see: [request/reply, CorrelationId]
  rules: [SB-MSG-4, SB-PAT-1]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      A system property with the name of the queue or topic to which the reply should go. The broker does not route by
      `ReplyTo` or `To`. The responder's code reads it and sends the reply.
    th: >-
      system property ที่ระบุชื่อ queue หรือ topic ที่ต้องการให้ส่ง reply ไป แต่ broker ไม่ route ตาม `ReplyTo` หรือ
      `To` โค้ดของผู้ตอบต้องอ่านค่านี้แล้วส่ง reply เอง

- term: request/reply
  topics: [request-reply]
  prose: [request/reply]
  names: [simple request/reply, request-response, reply, requester, responder, routing]
  see: [ReplyTo, CorrelationId, multicast request/reply, multiplexed request/reply]
  rules: [SB-PAT-1]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      The requester sends a request, and names its own reply queue in `ReplyTo`. The responder sends the reply there,
      and copies the request's `MessageId` to the reply's `CorrelationId`.
    th: >-
      ผู้ขอส่ง request โดยใส่ชื่อ reply queue ของตัวเองไว้ใน `ReplyTo` ผู้ตอบส่ง reply ไปที่ queue นั้น และคัดลอก
      `MessageId` ของ request ไปใส่ใน `CorrelationId` ของ reply

- term: multicast request/reply
  topics: [multicast-reply]
  prose: [multicast]
  names: [multicast reply]
  see: [request/reply, topic]
  rules: [SB-PAT-2]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      Request/reply in which the request goes to a topic. Each subscriber may answer, so one request can get several
      replies.
    th: request/reply ที่ส่ง request เข้า topic ซึ่ง subscriber ทุกรายตอบได้ request เดียวจึงอาจได้หลาย reply

- term: multiplexing
  topics: [multiplexing]
  prose: [multiplex]
  see: [session, multiplexed request/reply]
  rules: [SB-PAT-3]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      Many streams of related messages share one queue or subscription. Each stream has its own `SessionId`, and goes to
      the receiver that holds that session.
    th: >-
      message หลายสายใช้ queue หรือ subscription เดียวร่วมกัน แต่ละสายมี `SessionId` ของตัวเอง และจะไปถึง receiver
      ที่ถือ session นั้นอยู่

- term: multiplexed request/reply
  topics: [multiplexed-reply]
  prose: [multiplexed request/reply, ReplyToSessionId]
  names: [multiplexed reply]
  code: [reply_to_session_id]
  see: [request/reply, multiplexing, session]
  rules: [SB-PAT-4]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      Many requesters share one reply queue that has sessions. Each requester sets `ReplyToSessionId`, and accepts that
      session. The responder copies the value to the reply's `SessionId`.
    th: >-
      ผู้ขอหลายรายใช้ reply queue เดียวกันที่เปิด session ไว้ แต่ละรายตั้ง `ReplyToSessionId` แล้ว accept session นั้น
      ผู้ตอบจะคัดลอกค่านี้ไปใส่ใน `SessionId` ของ reply

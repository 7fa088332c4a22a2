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

- term: multicast request/reply
  topics: [multicast-reply]
  prose: [multicast]
  see: [request/reply, topic]
  rules: [SB-PAT-2]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      Request/reply in which the request goes to a topic. Each subscriber may answer, so one request can get several
      replies.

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

- term: multiplexed request/reply
  topics: [multiplexed-reply]
  prose: [multiplexed request/reply, ReplyToSessionId]
  see: [request/reply, multiplexing, session]
  rules: [SB-PAT-4]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: >-
      Many requesters share one reply queue that has sessions. Each requester sets `ReplyToSessionId`, and accepts that
      session. The responder copies the value to the reply's `SessionId`.

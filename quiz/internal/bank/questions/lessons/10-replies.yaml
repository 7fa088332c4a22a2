version: 1
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-messages-payloads]
questions:
  - id: ask-every-warehouse
    topic: multicast-reply
    traps: [15, 19]
    rules: [SB-PAT-2, SB-RECV-1, SB-MSG-4]
    prompt: |-
      A shop has three warehouses. Each runs a worker that replies to the queue named in a request's `ReplyTo`.

      You need to send one request, and get a reply from every warehouse.

      Where should you send it?
    scenario:
      queues: {stock: {}, replies: {}}
      topics: {shared: {subscriptions: {all: {}}}, each: {subscriptions: {north: {}, south: {}, west: {}}}}
      producers: {shop: {to: stock, count: 1, replyTo: replies}}
      consumers:
        north: {from: stock, handle: [{send: [{reply: true}]}]}
        south: {from: stock, handle: [{send: [{reply: true}]}]}
        west: {from: stock, handle: [{send: [{reply: true}]}]}
        inbox: {from: replies, repliesFor: shop}
    goal: {replies: 3}
    options:
      - wrong: To a queue that all three read, with their names in `To`
        why: The broker does not act on `To`. One worker gets the request, so there is one reply.
        set: {producers.shop.addressedTo: "north,south,west"}
      - wrong: To a topic with one subscription that all three read
        why: Receivers of one subscription compete, so only one of them gets the request.
        set: {producers.shop.to: shared, consumers.north.from: shared/all, consumers.south.from: shared/all,
          consumers.west.from: shared/all}
      - right: To a topic with a subscription for each warehouse
        why: Each subscription gets a copy, and each warehouse replies. This is multicast request/reply.
        set: {producers.shop.to: each, consumers.north.from: each/north, consumers.south.from: each/south,
          consumers.west.from: each/west}

  - id: app-names-its-reply-session
    topic: multiplexed-reply
    traps: [19]
    rules: [SB-PAT-4, SB-MSG-4]
    prompt: |-
      Many web servers share one reply queue, which has sessions. Each server accepts the session that has its own name. The
      worker follows the multiplexed request/reply pattern.

      You need to make each reply reach the server that asked.

      Which property of the request should hold the server's name?
    scenario:
      queues: {requests: {}, replies: {requiresSession: true}}
      producers: {east: {to: requests, count: 1, replyTo: replies}}
      consumers:
        pricing: {from: requests, handle: [{send: [{reply: true}]}]}
        inbox: {from: replies, repliesFor: east, sessionIds: [east]}
      until: 5m
    goal: {replies: 1}
    options:
      - wrong: "`SessionId`"
        why: That is the session of the request itself. The worker does not copy it to the reply.
        set: {producers.east.sessionId: east}
      - right: "`ReplyToSessionId`"
        why: The worker copies it to the reply's `SessionId`, so the reply goes to that server's session.
        set: {producers.east.replyToSessionId: east}
      - wrong: "`CorrelationId`"
        why: On a reply, it says which request is answered. It does not choose a receiver.
        set: {producers.east.correlationId: east}
      - wrong: "`MessageId`"
        why: It identifies one request. The worker copies it to `CorrelationId`, which does not choose a session.
        set: {producers.east.messageId: east}

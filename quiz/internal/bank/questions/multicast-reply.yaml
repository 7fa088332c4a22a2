version: 1
topic: multicast-reply
exams: [az-204]
sources: [/azure/service-bus-messaging/service-bus-messages-payloads]
questions:
  - id: how-many-quotes
    traps: [15]
    rules: [SB-PAT-2, SB-TOP-1, SB-RECV-1]
    prompt: >-
      A shop asks for the price of a 12 kg parcel by sending one request to a topic. Each courier replies once to every
      request that it receives. How many replies arrive?

      - Post has a subscription with the default rule, and runs three instances.

      - Freight has a subscription with the default rule, and runs one instance.

      - Bicycle has a subscription whose only rule is `kilos <= 5`, and runs one instance.
    scenario:
      queues: {quotes: {}}
      topics: {parcels: {subscriptions: {post: {}, freight: {}, bicycle: {rules: {light: {sql: kilos <= 5}}}}}}
      producers: {shop: {to: parcels, count: 1, replyTo: quotes, properties: {kilos: 12}}}
      consumers:
        post: {from: parcels/post, instances: 3, handle: [{send: [{reply: true}]}]}
        freight: {from: parcels/freight, handle: [{send: [{reply: true}]}]}
        bicycle: {from: parcels/bicycle, handle: [{send: [{reply: true}]}]}
        inbox: {from: quotes, repliesFor: shop}
    options:
      - wrong: One
        why: The first reply does not close the request. Each matching subscription has its own copy.
        if: {replies: 1}
      - right: Two
        why: Two subscriptions match, and each gives its copy to one instance.
        if: {replies: 2}
      - wrong: Three
        why: Bicycle's rule does not match, so it does not receive the request.
        if: {replies: 3}
      - wrong: Four
        why: Post's three instances compete for one copy.
        if: {replies: 4}

  - id: roll-call-when-to-stop
    traps: [19]
    rules: [SB-PAT-2, SB-MSG-4]
    prompt: |-
      A monitor sends a status request to a topic, and services answer on its reply queue. Subscriptions are often added and
      removed, and a service may be offline.

      You need to decide when the monitor stops waiting for replies.

      What should the monitor do?
    options:
      - right: Collect replies until a time limit that it sets.
        why: Any number of subscribers may answer, at any time. Only the requester can decide how long to wait.
      - wrong: Wait for the send to the topic to return.
        why: The send returns when the message is stored, before any service has handled it.
      - wrong: Wait for the broker's end-of-replies message.
        why: There is none. The broker does not know that one message answers another.
      - wrong: Count replies up to the number that the send reports.
        why: A send does not report how many subscriptions got the message.

  - id: quotes-share-a-message-id
    lesson: once
    traps: [12, 13]
    rules: [SB-PAT-2, SB-DUP-1, SB-DUP-2]
    sources: [/azure/service-bus-messaging/service-bus-messages-payloads, /azure/service-bus-messaging/duplicate-detection]
    prompt: >-
      Three suppliers each get a request through a topic, and answer within seconds. Each copies the request's
      `MessageId` into the `MessageId` of its reply. The reply queue has duplicate detection, with a ten-minute window.
      What happens?
    scenario:
      queues: {quotes: {requiresDuplicateDetection: true, duplicateDetectionHistoryTimeWindow: 10m}}
      topics: {requests: {subscriptions: {a: {}, b: {}, c: {}}}}
      producers: {buyer: {to: requests, count: 1, messageId: request-7, replyTo: quotes}}
      consumers:
        supplier-a: {from: requests/a, work: 1s, handle: [{send: [{reply: true, messageId: request-7}]}]}
        supplier-b: {from: requests/b, work: 2s, handle: [{send: [{reply: true, messageId: request-7}]}]}
        supplier-c: {from: requests/c, work: 3s, handle: [{send: [{reply: true, messageId: request-7}]}]}
    options:
      - wrong: One reply is stored, and the other two sends fail.
        why: A duplicate is accepted and then discarded, so its sender gets no error.
        if: {sendFailed: 2}
      - wrong: Three replies are stored, since their senders differ.
        why: Duplicate detection looks at the ID, not at the sender or the body.
        if: {entities: {quotes: {enqueued: 3}}}
      - right: One reply is stored, and all three sends succeed.
        why: The second and third replies are discarded as duplicates. Put the request's ID in `CorrelationId`.
        if: {duplicatesDropped: 2, sendFailed: 0, entities: {quotes: {enqueued: 1}}}
      - wrong: No reply is stored, since the request used that ID.
        why: Each queue or topic has its own history, and the request went to the topic.
        if: {entities: {quotes: {enqueued: 0}}}

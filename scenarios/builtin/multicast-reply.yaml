title: One question, many answers
about: |
  A shop asks three carriers what they would charge for each of 100 parcels.
  Each answers to the queue named in `ReplyTo`, with the request's `MessageId` as
  its `CorrelationId`.

  - **queue** sends the question to a queue. The carriers compete for it, and the
    shop gets one quote a parcel.
  - **topic** gives each carrier a subscription, and the shop gets three.
  - **filtered** lets the bicycle courier subscribe to light parcels only.
  - **one-late** has the freight carrier offline for two minutes. Its quotes
    still come, long after they were wanted.

  Look at the replies and the round trip. Nothing tells the asker how many
  answers to expect, so it needs a deadline of its own.

  Try `--variant one-late --set producers.shop.timeToLive=10s`: stale questions
  expire instead of being answered.
queues:
  quotes: {}
topics:
  parcels:
    subscriptions: {bicycle: {}, post: {}, freight: {}}
producers:
  shop:
    to: parcels
    every: 1s
    count: 100
    replyTo: quotes
    properties: {kilos: {cycle: [1, 4, 12, 30]}}
consumers:
  bicycle: {from: parcels/bicycle, work: 100ms, handle: [{send: [{reply: true}]}]}
  post: {from: parcels/post, work: 200ms, handle: [{send: [{reply: true}]}]}
  freight: {from: parcels/freight, work: 600ms, handle: [{send: [{reply: true}]}]}
  shop-inbox: {from: quotes, repliesFor: shop}
expect: {misroutedReplies: 0, lost: 0, pending: 0}
variants:
  queue:
    set:
      topics: null
      queues.parcels: {}
      consumers.bicycle.from: parcels
      consumers.post.from: parcels
      consumers.freight.from: parcels
    expect: {replies: 100}
  topic:
    # The mean work is 300 ms, and there are four one-way trips of 10 ms.
    expect: {replies: 300, roundTripMean: ["> 339ms", "< 341ms"]}
  filtered:
    set:
      topics.parcels.subscriptions.bicycle.rules: {light: {sql: kilos <= 5}}
    expect: {replies: 250}
  one-late:
    set: {consumers.freight.start: 2m}
    expect: {replies: 300, roundTripP99: "> 100s"}
focus:
  problem: queue
  fix: topic
  figures: [replies, roundTripMean]
  event: reply

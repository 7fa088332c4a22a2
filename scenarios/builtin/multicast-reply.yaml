title: "Multicast request/reply: one request gets many replies"
about: |
  A shop asks three carriers for a price for each of 100 parcels. A carrier sends its reply to the
  queue that the request names in `ReplyTo`.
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
    about: sends the requests to a queue that all three carriers share.
    set:
      topics: null
      queues.parcels: {}
      consumers.bicycle.from: parcels
      consumers.post.from: parcels
      consumers.freight.from: parcels
    expect: {replies: 100}
  topic:
    about: sends the requests to a topic, with a subscription for each carrier.
    # The mean work is 300 ms, and there are four one-way trips of 10 ms.
    expect: {replies: 300, roundTripMean: ["> 339ms", "< 341ms"]}
  filtered:
    about: also has a filter, so the bicycle carrier gets only light parcels.
    set:
      topics.parcels.subscriptions.bicycle.rules: {light: {sql: kilos <= 5}}
    expect: {replies: 250}
  one-late:
    about: has the topic, but one carrier starts two minutes late.
    set: {consumers.freight.start: 2m}
    expect: {replies: 300, roundTripP99: "> 100s"}
focus:
  problem: queue
  fix: topic
  figures:
    replies: Replies
    roundTripMean: Average time to reply
  event: reply
  finding: |
    Through a topic, the requests got {topic.replies} replies: one from every carrier for each
    parcel. Through a queue they got {queue.replies}, because each reached only one carrier.

    The late carrier still replied, but the slowest replies took {one-late.roundTripP99}.
  why: |
    Each subscription gets a copy of the request. Each reply has the request's `MessageId` as its
    `CorrelationId`. The sender is not told how many replies will come, so it needs its own time
    limit.
  try: |
    Try it with `--variant one-late --set producers.shop.timeToLive=10s`. Requests then expire after
    ten seconds, and get no late reply.

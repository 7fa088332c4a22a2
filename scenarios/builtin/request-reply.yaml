title: Asking a question through a queue
about: |
  A website and a phone app each ask a pricing service for 200 quotes. A request
  names a queue in `ReplyTo`. The service answers there, and copies the request's
  `MessageId` into the reply's `CorrelationId`, so the asker can match the two.

  - **own-queues** gives each asker a reply queue. Every reply finds its way.
  - **shared-queue** has both read one. They compete, and about half the replies
    reach the wrong asker: the broker does not route on `CorrelationId`.
  - **storage** has a queue for each, with the address and the id in the body.
    It works, but both legs wait for a poll.

  Look at the misrouted replies and the round trip. To share one reply queue
  safely, see `multiplexed-reply`.

  Try `--variant storage --set consumers.pricing.pollInterval=100ms`, and watch
  the billed operations.
queues:
  requests: {}
  web-replies: {}
  app-replies: {}
producers:
  web: {to: requests, rate: 2/s, count: 200, replyTo: web-replies}
  app: {to: requests, rate: 2/s, count: 200, replyTo: app-replies}
consumers:
  pricing:
    from: requests
    concurrency: 4
    work: 100ms
    handle:
      - send: [{reply: true}]
  web-inbox: {from: web-replies, repliesFor: web}
  app-inbox: {from: app-replies, repliesFor: app}
expect: {lost: 0, pending: 0, completed: 800}
variants:
  own-queues:
    # Four one-way trips of 10 ms, and the work.
    expect: {replies: 400, misroutedReplies: 0, roundTripMean: [">= 140ms", "< 160ms"]}
  shared-queue:
    set:
      queues: {requests: {}, replies: {}}
      producers.web.replyTo: replies
      producers.app.replyTo: replies
      consumers.web-inbox.from: replies
      consumers.app-inbox.from: replies
    expect: {misroutedReplies: ["> 150", "< 250"]}
  storage:
    set:
      queues.requests.service: storage
      queues.web-replies.service: storage
      queues.app-replies.service: storage
    expect: {replies: 400, misroutedReplies: 0, roundTripMean: "> 500ms"}
focus:
  problem: shared-queue
  fix: own-queues
  figures: [misroutedReplies, roundTripMean]
  event: misrouted

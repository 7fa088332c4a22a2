title: Simple request/reply needs a reply queue for each sender
about: |
  A website and a phone app each send 200 requests to a pricing service. A request names a queue in
  `ReplyTo`, and the service sends its reply there.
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
    about: gives each sender its own reply queue.
    # Four one-way trips of 10 ms, and the work.
    expect: {replies: 400, misroutedReplies: 0, roundTripMean: [">= 140ms", "< 160ms"]}
  shared-queue:
    about: has both senders receive from one reply queue.
    set:
      queues: {requests: {}, replies: {}}
      producers.web.replyTo: replies
      producers.app.replyTo: replies
      consumers.web-inbox.from: replies
      consumers.app-inbox.from: replies
    expect: {misroutedReplies: ["> 150", "< 250"]}
  storage:
    about: gives each sender its own Storage queue. The reply address and the id are in the body.
    set:
      queues.requests.service: storage
      queues.web-replies.service: storage
      queues.app-replies.service: storage
    expect: {replies: 400, misroutedReplies: 0, roundTripMean: "> 500ms"}
focus:
  problem: shared-queue
  fix: own-queues
  figures:
    misroutedReplies: Replies to the wrong sender
    roundTripMean: Average time to reply
  event: misrouted
  finding: |
    With one shared reply queue, {shared-queue.misroutedReplies} replies went to the wrong sender.
    With a queue for each sender, {own-queues.misroutedReplies} of {own-queues.replies} did.

    Storage queues also work, but they must be polled: a reply took {storage.roundTripMean} on
    average, and {own-queues.roundTripMean} on Service Bus.
  why: |
    The service copies the request's `MessageId` into the reply's `CorrelationId`, so the sender can
    match the two. A queue does not route by `CorrelationId`: its receivers compete. To share a
    reply queue, see `multiplexed-reply`.
  try: |
    Try `--variant storage --set consumers.pricing.pollInterval=100ms --full`. Faster
    polling adds billed operations.

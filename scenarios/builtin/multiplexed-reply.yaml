title: "Multiplexed request/reply: senders share one reply queue"
about: |
  Two checkouts each send 200 requests to a stock service, and share one reply queue. Each puts its
  own name in `ReplyToSessionId`.

  The service copies that name into the reply's `SessionId`.
queues:
  requests: {}
  replies: {requiresSession: true}
producers:
  till-1: {to: requests, rate: 2/s, count: 200, replyTo: replies, replyToSessionId: till-1}
  till-2: {to: requests, rate: 2/s, count: 200, replyTo: replies, replyToSessionId: till-2}
consumers:
  stock:
    from: requests
    concurrency: 4
    work: 100ms
    handle:
      - send: [{reply: true}]
  till-1-inbox: {from: replies, repliesFor: till-1}
  till-2-inbox: {from: replies, repliesFor: till-2}
expect: {completed: 800, lost: 0, pending: 0}
variants:
  no-sessions:
    about: has a reply queue without sessions.
    set: {queues.replies.requiresSession: false}
    expect: {misroutedReplies: ["> 150", "< 250"]}
  next-session:
    about: has sessions, but a checkout accepts any session that is free.
    set: {consumers.till-2-inbox.start: 10s}
    expect: {misroutedReplies: 200}
  named-session:
    about: has sessions, and each checkout accepts only its own, by name.
    set:
      consumers.till-1-inbox.sessionIds: [till-1]
      consumers.till-2-inbox.sessionIds: [till-2]
    # Four one-way trips of 10 ms, and the work.
    expect: {replies: 400, misroutedReplies: 0, roundTripMean: [">= 140ms", "< 160ms"]}
focus:
  problem: no-sessions
  fix: named-session
  figures:
    misroutedReplies: Replies to the wrong sender
    replies: All replies
  event: misrouted
  finding: |
    Without sessions, {no-sessions.misroutedReplies} replies went to the wrong checkout. When each
    checkout accepted its own session by name, {named-session.misroutedReplies} of
    {named-session.replies} did.

    Sessions alone are not enough. With {next-session}, one checkout took both sessions, and got
    {next-session.misroutedReplies} replies that were for the other.
  why: |
    A session's messages go only to the receiver that holds it. So many senders can share one reply
    queue, if each accepts its own session. The request queue does not need sessions.
  try: |
    Try it with `--variant named-session --set consumers.till-2-inbox.start=1m`. Replies wait in the
    session, and none goes to the wrong checkout.

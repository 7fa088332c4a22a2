title: Many askers share one reply queue
about: |
  Two tills each ask for 200 stock checks and share one reply queue. A till puts
  its name in `ReplyToSessionId`, and the stock service copies that into the
  reply's `SessionId`. Only the reply queue needs sessions.

  - **no-sessions** ignores the name. The tills compete for the replies, and
    about half go to the wrong one.
  - **next-session** turns sessions on, but the tills accept whichever session is
    free. The first till to start takes both, and gets all of the other's replies.
  - **named-session** has each till accept its own session by name.

  Look at the misrouted replies. The round trip is as quick as with a queue for
  each asker (see `request-reply`), and there is one queue to manage.

  Try `--variant named-session --set consumers.till-2-inbox.start=1m`: replies
  wait in the session until their owner comes.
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
    set: {queues.replies.requiresSession: false}
    expect: {misroutedReplies: ["> 150", "< 250"]}
  next-session:
    set: {consumers.till-2-inbox.start: 10s}
    expect: {misroutedReplies: 200}
  named-session:
    set:
      consumers.till-1-inbox.sessionIds: [till-1]
      consumers.till-2-inbox.sessionIds: [till-2]
    # Four one-way trips of 10 ms, and the work.
    expect: {replies: 400, misroutedReplies: 0, roundTripMean: [">= 140ms", "< 160ms"]}
focus:
  problem: no-sessions
  fix: named-session
  figures: [misroutedReplies, replies]
  event: misrouted

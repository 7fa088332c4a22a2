version: 1
topic: multiplexed-reply
exams: [az-204]
sources: [/azure/service-bus-messaging/service-bus-messages-payloads, /azure/service-bus-messaging/message-sessions]
questions:
  - id: python-reply-into-session
    exams: [az-204, ai-200]
    traps: [19]
    rules: [SB-PAT-4, SB-PAT-1]
    prompt: |-
      Kiosks share one reply queue with sessions. The request queue has none.

      You need to send each reply to the kiosk that asked.

      How should you complete the code?
    language: python
    code: |
      reply = ServiceBusMessage(
          answer,
          correlation_id=request.message_id,
          [[1]]=request.[[2]])
      with client.get_queue_sender(request.reply_to) as sender:
          sender.send_messages(reply)
    blanks:
      - - {wrong: reply_to_session_id, why: "The broker does not use it, and would reject a reply with no session ID."}
        - {wrong: to, why: The broker does not use it to choose a session.}
        - {right: session_id, why: This puts the reply in the session that the kiosk holds.}
      - - {wrong: session_id, why: "That would be the request's own session, and the request queue has none."}
        - {right: reply_to_session_id, why: The requester puts here the ID of the session in which it waits.}
        - {wrong: reply_to, why: "That names the queue, which all the kiosks share."}

  - id: which-queue-needs-sessions
    rules: [SB-PAT-4, SB-SESS-1, SB-SESS-5]
    prompt: |-
      Shop terminals send to the queue `requests`, and share the queue `replies`. Each reply's `SessionId` is the name of
      the terminal that asked.

      You need to deliver each reply only to the terminal that asked.

      Does the proposal meet the goal?
    scenario:
      queues: {requests: {}, replies: {}}
      producers:
        till-1: {to: requests, every: 1s, count: 10, sessionId: till-1, replyTo: replies, replyToSessionId: till-1}
        till-2: {to: requests, every: 1s, count: 10, sessionId: till-2, replyTo: replies, replyToSessionId: till-2, start: 20s}
      consumers:
        stock: {from: requests, work: 100ms, handle: [{send: [{reply: true}]}]}
        inbox-2: {from: replies, repliesFor: till-2}
        inbox-1: {from: replies, repliesFor: till-1, start: 2s}
    goal: {replies: 20, misroutedReplies: 0}
    proposals:
      - wrong: Require sessions on `requests` only. Each terminal reads `replies` with a receiver without sessions.
        why: A queue without sessions ignores `SessionId`, so the terminals compete for every reply.
        set: {queues.requests.requiresSession: true}
      - wrong: Require sessions on `replies` only. Each terminal accepts the next available session.
        why: The next available session may be another terminal's.
        set: {queues.replies.requiresSession: true}
      - right: Require sessions on `replies` only. Each terminal accepts the session that has its name.
        why: A terminal that holds a session gets all of its messages, and no others. The requests need no sessions.
        set:
          queues.replies.requiresSession: true
          consumers.inbox-1.sessionIds: [till-1]
          consumers.inbox-2.sessionIds: [till-2]

  - id: two-kiosks-one-session
    rules: [SB-SESS-5, SB-ERR-5]
    prompt: >-
      Kiosks wait for replies in a shared queue, each by accepting the session that has its name. By mistake, two are
      named `kiosk-4`. One holds that session. What happens when the other tries to accept it?
    options:
      - right: It gets an error, and the first keeps the session.
        why: Only one receiver at a time can hold a session. The error is `SessionCannotBeLocked`.
      - wrong: It takes the session, and the first gets an error.
        why: >-
          A receiver loses its session when it closes it, its connection fails or the lock expires. Another receiver
          cannot take it.
      - wrong: It joins the session, and they compete for replies.
        why: A session lock is exclusive.
      - wrong: It joins the session, and each gets every reply.
        why: A queue never makes copies of a message.

  - id: name-the-routing-pattern
    rules: [SB-PAT-1, SB-PAT-2, SB-PAT-3, SB-PAT-4]
    prompt: |-
      You need to choose a routing pattern for each of four requirements.

      Which pattern should you use for each?
    pairs:
      - item: One app asks one service, and has a queue of its own for answers
        right: Simple request/reply
        why: The request names that queue in `ReplyTo`.
      - item: One app asks every warehouse which of them has an item
        right: Multicast request/reply
        why: The request goes to a topic, and any subscriber may answer.
      - item: Many devices' streams share a queue, and nothing is answered
        right: Multiplexing
        why: Each stream is a session, held by one receiver at a time.
      - item: Thousands of apps ask one service, and share a queue for answers
        right: Multiplexed request/reply
        why: Each app names its own session of that queue in `ReplyToSessionId`.

version: 1
topic: request-reply
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-messages-payloads]
questions:
  - id: reply-to-does-nothing-alone
    traps: [19]
    rules: [SB-MSG-4, SB-PAT-1]
    prompt: >-
      A client sends a request to the queue `pricing`, with `ReplyTo` set to the queue `answers`. A handler calculates
      the price, completes the request, and returns. What arrives in `answers`?
    scenario:
      queues: {pricing: {}, answers: {}}
      producers: {client: {to: pricing, count: 1, replyTo: answers}}
      consumers: {pricer: {from: pricing, work: 1s}}
    options:
      - wrong: A confirmation, when the request is completed
        why: Completing deletes the request. The broker tells its sender nothing.
        if: {entities: {answers: {enqueued: 1}, pricing: {completed: 1}}}
      - right: Nothing, until some code sends there
        why: The broker only stores `ReplyTo`. The handler must read it and send the reply.
        if: {entities: {answers: {enqueued: 0}}}
      - wrong: The request, forwarded by the broker
        why: The broker does not route by `ReplyTo`. Autoforwarding is a different feature, which you set on the queue.
        if: {entities: {pricing: {forwarded: 1}}}

  - id: csharp-build-the-reply
    exams: [az-204]
    traps: [19]
    rules: [SB-PAT-1, SB-MSG-2]
    prompt: |-
      Each requester has its own reply queue, and waits for several replies at the same time.

      You need to send a reply by using the simple request/reply pattern.

      How should you complete the code?
    language: csharp
    code: |
      await using var sender = client.CreateSender(request.[[1]]);
      var reply = new ServiceBusMessage(price)
      {
          [[2]] = request.[[3]]
      };
      await sender.SendMessageAsync(reply);
    blanks:
      - - {wrong: To, why: That names the destination of the request.}
        - {right: ReplyTo, why: The requester puts the name of its reply queue here.}
        - {wrong: ReplyToSessionId, why: "That names a session, not a queue."}
      - - {right: CorrelationId, why: It says which message this one answers.}
        - {wrong: Subject, why: That says what the message is for. It does not identify the request.}
        - {wrong: ContentType, why: That names the format of the body.}
      - - {wrong: LockToken, why: "It belongs to this delivery, and the requester never sees it."}
        - {wrong: SequenceNumber, why: "The broker assigns it, and a normal send does not return it."}
        - {right: MessageId, why: "The requester chose it, and can use it to find the request."}

  - id: replies-reach-wrong-server
    traps: [15, 19]
    rules: [SB-PAT-1, SB-PAT-4, SB-MSG-4, SB-RECV-1]
    prompt: |-
      Two web servers send requests, and both read the replies from one queue. The responder sets `CorrelationId` correctly,
      but each server often gets the other server's replies.

      You need to deliver every reply to the server that asked.

      Does the proposal meet the goal?
    scenario:
      queues: {requests: {}, replies: {}}
      producers:
        east: {to: requests, rate: 2/s, count: 40, replyTo: replies}
        west: {to: requests, rate: 2/s, count: 40, replyTo: replies}
      consumers:
        responder: {from: requests, work: 100ms, handle: [{send: [{reply: true}]}]}
        east-inbox: {from: replies, repliesFor: east}
        west-inbox: {from: replies, repliesFor: west}
    goal: {replies: 80, misroutedReplies: 0}
    proposals:
      - wrong: Make the responder put the server's name in the reply's `To` property.
        why: A queue does not look at `To`. Its receivers still compete for every message.
        set:
          producers.east.subject: east
          producers.west.subject: west
          consumers.responder.handle: [{send: [{reply: true, addressedTo: {sql: sys.Label}}]}]
      - right: Give each server its own reply queue. Make the responder send to the queue in `ReplyTo`.
        why: Each queue then has one receiver, and `CorrelationId` tells it which request was answered.
        set:
          queues.west-replies: {}
          producers.west.replyTo: west-replies
          consumers.west-inbox.from: west-replies
      - wrong: Make both servers read the replies in receive-and-delete mode.
        why: The mode decides when a message is removed, not who gets it.
        set: {consumers.east-inbox.mode: receive-and-delete, consumers.west-inbox.mode: receive-and-delete}

  - id: match-answers-to-prompts
    check: correlation-id
    traps: [12, 19]
    rules: [SB-PAT-1, SB-MSG-4, SB-DUP-2]
    prompt: >-
      An API sends questions to a model through one queue, and reads the answers from another queue. Workers copy each
      question's `message_id` into the answer's `correlation_id`. What is the purpose of this?
    options:
      - right: The API can tell which question an answer is for.
        why: Answers can arrive in any order. Your code uses the correlation ID to match each answer to its question.
      - wrong: The broker discards a second answer to one question.
        why: The broker never compares correlation IDs to find duplicates.
      - wrong: The broker delivers the answer to the question's sender.
        why: A queue delivers a message to any receiver that asks for one.
      - wrong: The API gets answers in the order of the questions.
        why: The correlation ID has no effect on order.

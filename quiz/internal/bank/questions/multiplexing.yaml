version: 1
topic: multiplexing
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-sessions, /azure/service-bus-messaging/service-bus-messages-payloads]
questions:
  - id: many-streams-one-queue
    rules: [SB-PAT-3, SB-SESS-1, SB-SESS-4]
    prompt: |-
      A service transcribes thousands of phone calls. Each call arrives as many small audio messages. Calls start and end
      all the time.

      You need to deliver all the messages of a call to one worker, in order.

      What should you use?
    options:
      - wrong: A queue without sessions, and the call's ID as `CorrelationId`
        why: A queue ignores `CorrelationId`, so a call's messages would go to different workers.
      - wrong: A queue without sessions, and the call's ID as `SessionId`
        why: A queue without sessions ignores `SessionId`, so workers still compete for the messages.
      - right: A queue with sessions, and the call's ID as `SessionId`
        why: A session exists as soon as a message has its ID. The receiver that holds it gets all of its messages.
      - wrong: A queue with sessions, and the message's number as `SessionId`
        why: That puts the first message of every call in one session, and divides each call.

  - id: held-session-keeps-new-messages
    rules: [SB-SESS-4, SB-PAT-3]
    prompt: >-
      Worker A holds the session `van-7`, renews its lock, and is busy with one of its messages. Worker B is idle,
      waiting for any session. A second message for `van-7` arrives. Who handles it?
    scenario:
      servicebus: {latency: 0}
      queues: {positions: {requiresSession: true}}
      producers: {van: {to: positions, times: [0, 5s], sessionId: van-7}}
      consumers:
        worker-a: {from: positions, concurrency: 1, work: 20s}
        worker-b: {from: positions, concurrency: 1, work: 1s, start: 1s}
    options:
      - wrong: B, as soon as it arrives
        why: B can accept only a session that nobody holds.
        if: {runs: 2, lastRunEnd: 20s}
      - right: A, when it is ready for it
        why: The session lock covers the session's present and future messages.
        if: {runs: 2, lastRunEnd: 40s}
      - wrong: B, once A settles the first
        why: Settling a message does not release its session.
        if: {runs: 2, lastRunEnd: 21s}
      - wrong: Both, with a copy for each
        why: Sessions divide a queue's messages among receivers. They make no copies.
        if: {runs: 3}

  - id: ninth-stream-starves
    lesson: going-faster
    exams: [az-204]
    rules: [SB-PROC-8, SB-PROC-9]
    sources: [/dotnet/api/azure.messaging.servicebus.servicebussessionprocessoroptions]
    prompt: |-
      Ten machines each send a reading every ten seconds, each in its own session. One `ServiceBusSessionProcessor` with
      default options handles a reading in 100 ms. The readings of two machines wait for minutes.

      You need to handle every reading within 30 seconds.

      Does the proposal meet the goal?
    scenario:
      queues: {readings: {requiresSession: true}}
      producers: {plant: {to: readings, every: 1s, for: 4m, sessionId: {cycle: [a, b, c, d, e, f, g, h, i, j]}}}
      consumers: {monitor: {from: readings, work: 100ms}}
    goal: {completed: 240, latencyMax: "< 30s"}
    proposals:
      - right: Increase `MaxConcurrentSessions` to 10.
        why: The default is 8, and the processor keeps a session while it has new messages. With 10, it can hold all the sessions.
        set: {consumers.monitor.concurrency: 10}
      - wrong: Increase `MaxConcurrentCallsPerSession` to 10.
        why: That runs more handlers in the same eight sessions, and their messages are no longer in order.
        set: {consumers.monitor.maxConcurrentCallsPerSession: 10}
      - right: Decrease `SessionIdleTimeout` to one second.
        why: The processor then releases a session between readings, and accepts a session that is waiting.
        set: {consumers.monitor.sessionIdleTimeout: 1s}
      - wrong: Increase `PrefetchCount` to 100.
        why: Prefetch receives messages in advance only from the sessions that the processor already holds.
        set: {consumers.monitor.prefetchCount: 100}

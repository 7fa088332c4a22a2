title: Multiplexing sends many ordered streams through one queue
about: |
  Twelve trucks each send their position every six seconds, for four minutes, to one queue.
  `SessionId` names the truck. A few positions are slow to process.
queues:
  positions: {requiresSession: true}
producers:
  fleet:
    to: positions
    every: 500ms
    count: 480
    sessionId: {cycle: [a, b, c, d, e, f, g, h, i, j, k, l]}
consumers:
  tracker:
    from: positions
    concurrency: 12
    work: 200ms
    handle:
      - {chance: 5%, work: 8s}
expect: {completed: 480, lost: 0}
variants:
  no-sessions:
    about: has twelve handlers, and no sessions.
    set: {queues.positions.requiresSession: false}
    expect: {outOfOrder: "> 0"}
  sessions:
    about: holds twelve sessions at once, one for each truck.
    expect: {outOfOrder: 0, latencyMax: "< 30s"}
  eight-slots:
    about: >-
      holds eight at once, the processor's default. It releases a session after a minute with no
      message.
    set: {consumers.tracker.concurrency: 8}
    expect: {outOfOrder: 0, latencyMax: "> 4m"}
  short-idle:
    about: also holds eight, but releases a session after one second with no message.
    set: {consumers.tracker.concurrency: 8, consumers.tracker.sessionIdleTimeout: 1s}
    expect: {outOfOrder: 0, latencyMax: "< 30s"}
focus:
  problem: no-sessions
  fix: sessions
  figures:
    outOfOrder: Positions out of order
    latencyMax: Latency, worst
  event: out-of-order
  finding: |
    Without sessions, {no-sessions.outOfOrder} positions finished after a newer one of the same
    truck. With a session for each truck, {sessions.outOfOrder} did.

    With too few sessions at once ({eight-slots}), a position took up to {eight-slots.latencyMax}.
    Releasing idle sessions sooner reduced that to {short-idle.latencyMax}.
  why: |
    The receiver that holds a session gets all its messages, in order. It keeps the session while
    messages continue to arrive, so other sessions must wait if it cannot hold them all.
  try: |
    Try it with `--variant eight-slots --set consumers.tracker.instances=2`. Two processes hold
    sixteen sessions.

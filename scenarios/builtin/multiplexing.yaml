title: Many streams through one queue
about: |
  Twelve lorries each report their position every six seconds, for four minutes,
  all through one queue. `SessionId` names the lorry, and whoever holds a session
  gets that lorry's whole stream, in order.

  - **no-sessions** scatters each stream over twelve handlers. When a run is
    slow, a newer position is overwritten by an older one.
  - **sessions** has a slot for each lorry, and every stream stays in order.
  - **eight-slots** is the processor's default. A slot keeps its session until it
    has been quiet for a minute, which never happens while the lorry drives. Four
    lorries go unheard until the others have stopped.
  - **short-idle** has the same eight slots, but gives up a quiet session after a
    second, so all twelve take turns.

  Look at the messages out of order, and at the slowest ones.

  Try `--variant eight-slots --set consumers.tracker.instances=2`.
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
    set: {queues.positions.requiresSession: false}
    expect: {outOfOrder: "> 0"}
  sessions:
    expect: {outOfOrder: 0, latencyMax: "< 30s"}
  eight-slots:
    set: {consumers.tracker.concurrency: 8}
    expect: {outOfOrder: 0, latencyMax: "> 4m"}
  short-idle:
    set: {consumers.tracker.concurrency: 8, consumers.tracker.sessionIdleTimeout: 1s}
    expect: {outOfOrder: 0, latencyMax: "< 30s"}
focus:
  problem: no-sessions
  fix: sessions
  figures: [outOfOrder, latencyMax]
  event: out-of-order

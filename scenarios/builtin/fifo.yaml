title: First in, first out (FIFO) needs sessions
about: |
  A bank sends 20 payments a second for six accounts. Each account's payments must be processed in
  order. There are eight handlers, and 2% of tries fail.
queues:
  ledger: {}
producers:
  bank:
    to: ledger
    rate: 20/s
    for: 3m
    sessionId: {between: [1, 6], text: "account-{n}"}
consumers:
  worker:
    from: ledger
    concurrency: 8
    work: {exponential: 200ms}
    handle:
      - {chance: 2%, then: fail}
expect: {lost: 0, pending: 0, duplicateRuns: 0}
variants:
  storage:
    about: uses a Storage queue, which does not guarantee order.
    set: {queues.ledger.service: storage}
    expect: {outOfOrder: "> 100", latencyMax: "> 30s"}
  service-bus:
    about: uses a Service Bus queue without sessions.
    expect: {outOfOrder: "> 100", latencyP50: "< 250ms"}
  sessions:
    about: >-
      uses the account as `SessionId`. One handler locks a session, and processes its messages one
      at a time.
    set: {queues.ledger.requiresSession: true}
    # Each account is a queue with one server, busy 80% of the time.
    expect: {outOfOrder: 0, latencyP50: "> 400ms"}
focus:
  problem: service-bus
  fix: sessions
  figures:
    outOfOrder: Payments out of order
    latencyP50: Latency, median
  event: out-of-order
  finding: |
    Without sessions, {service-bus.outOfOrder} payments finished out of order on Service Bus. With
    sessions, {sessions.outOfOrder} did.

    Sessions are slower: a typical payment took {sessions.latencyP50} with sessions, and
    {service-bus.latencyP50} without.

    A Storage queue has no sessions: {storage.outOfOrder} payments finished out of order.
  why: |
    Service Bus delivers messages in order, but handlers that work at the same time finish in any
    order. In a session, each message waits for the one before it, even while other handlers are
    free.
  try: |
    Try it with `--set consumers.worker.concurrency=32`. Sessions get no faster, because six
    accounts can use only six handlers.

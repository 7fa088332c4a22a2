title: First in, first out needs sessions
about: |
  A bank posts 20 transactions a second to six accounts, and each account's
  must be applied in order. Eight handlers share the work. One run in fifty
  fails and is tried again.

  - **storage** promises no order. A quick handler overtakes a slow one, and a
    failed transaction stays hidden for 30 seconds while later ones go ahead.
  - **service-bus** hands messages out in order, but the handlers still finish
    in any order.
  - **sessions** locks each account (its `SessionId`) to one handler, which
    takes one message at a time. A failed one is the next served.

  Look at the messages out of order, then at the typical latency. That is the
  price of order: an account's transactions wait for each other, even while
  other handlers are idle.

  Try `--set consumers.worker.concurrency=32`: sessions get no faster, because
  six accounts can keep only six handlers busy.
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
    set: {queues.ledger.service: storage}
    expect: {outOfOrder: "> 100", latencyMax: "> 30s"}
  service-bus:
    expect: {outOfOrder: "> 100", latencyP50: "< 250ms"}
  sessions:
    set: {queues.ledger.requiresSession: true}
    # Each account is a queue with one server, busy 80% of the time.
    expect: {outOfOrder: 0, latencyP50: "> 400ms"}
focus:
  problem: service-bus
  fix: sessions
  figures: [outOfOrder, latencyP50]
  event: out-of-order

title: A workflow remembers where it was
about: |
  Three loan applications each go through four steps, one message a step, in a
  session of their own. The worker counts the steps that it has done, and rejects
  a step whose predecessors it does not know of. It crashes during step 3.

  - **no-crash** keeps the count in memory, and all seems well.
  - **memory** restarts knowing nothing. Service Bus delivers steps 3 and 4
    faithfully, and the worker rejects all six.
  - **session-state** saves the count in the session, at the broker. Whoever
    accepts the session next reads it, and carries on from step 3.
  - **hang** does the same, but the worker hangs and is replaced. Its connection
    stays open, so the broker keeps its sessions locked for the full minute.

  Look at what was completed and what was dead-lettered, then at when the last
  run ended. A killed process closes its connection, which frees its sessions at
  once. To the broker the state is only bytes; it outlives the session's
  messages until someone clears it. For Storage's counterpart, see
  `progress-tracking`.

  Try `--variant hang --set queues.applications.lockDuration=30s` for a quicker
  recovery.
queues:
  applications: {requiresSession: true}
producers:
  branch:
    to: applications
    count: 12
    sessionId: {cycle: [loan-a, loan-b, loan-c]}
    properties: {step: {cycle: [1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4]}}
consumers:
  underwriter:
    from: applications
    concurrency: 3
    work: 10s
    keepState: memory
    handle:
      # [session.completed] is how many of this session's messages the worker knows to be done.
      - {when: "step > [session.completed] + 1", work: 0, then: dead-letter}
faults:
  - {crash: underwriter, at: 25s, down: 5s}
expect: {lost: 0, pending: 0, outOfOrder: 0}
variants:
  no-crash:
    set: {faults: null}
    expect: {runs: 12, completed: 12, lastRunEnd: "< 41s"}
  memory:
    expect: {runs: 15, completed: 6, deadLettered: 6}
  session-state:
    set: {consumers.underwriter.keepState: session-state}
    # The worker is back at 30 s, and two steps remain.
    expect: {runs: 15, completed: 12, deadLettered: 0, lastRunEnd: ["> 50s", "< 51s"]}
  hang:
    set: {consumers.underwriter.keepState: session-state, faults.0.silent: true}
    # The lock ends at 60 s, and two steps remain.
    expect: {runs: 15, completed: 12, deadLettered: 0, lastRunEnd: ["> 80s", "< 81s"]}
focus:
  problem: memory
  fix: session-state
  figures: [deadLettered, completed]
  event: dead-letter

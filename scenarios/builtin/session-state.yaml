title: Session state keeps the progress of a workflow
about: |
  Three loans each have four steps, one message for each step, in one session for each loan. The
  worker crashes during step 3.

  The worker counts the steps that it has done. It dead-letters a step if its count says that an
  earlier step is missing.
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
    about: keeps the count in memory, and does not crash.
    set: {faults: null}
    expect: {runs: 12, completed: 12, lastRunEnd: "< 41s"}
  memory:
    about: keeps its count of steps in memory, and loses it in the crash.
    expect: {runs: 15, completed: 6, deadLettered: 6}
  session-state:
    about: saves its count of steps in the session state, in Service Bus.
    set: {consumers.underwriter.keepState: session-state}
    # The worker is back at 30 s, and two steps remain.
    expect: {runs: 15, completed: 12, deadLettered: 0, lastRunEnd: ["> 50s", "< 51s"]}
  hang:
    about: also uses session state, but the worker stops responding, and a new one replaces it.
    set: {consumers.underwriter.keepState: session-state, faults.0.silent: true}
    # The lock ends at 60 s, and two steps remain.
    expect: {runs: 15, completed: 12, deadLettered: 0, lastRunEnd: ["> 80s", "< 81s"]}
focus:
  problem: memory
  fix: session-state
  figures:
    completed: Steps completed
    deadLettered: Steps dead-lettered
  event: dead-letter
  finding: |
    With session state, the worker continued after the crash and completed all
    {session-state.completed} steps. With the count in memory, it completed only {memory.completed}
    and dead-lettered {memory.deadLettered}.

    {hang} also completed {hang.completed}, but only after its session locks expired: it finished at
    {hang.lastRunEnd}, and {session-state} at {session-state.lastRunEnd}.
  why: |
    Service Bus stores a session's state as bytes, until you clear it. The next receiver of the
    session can read it. A crash closes the connection, which releases the sessions at once. A
    worker that hangs keeps them locked.
  try: |
    Try it with `--variant hang --set queues.applications.lockDuration=30s --full`. With a shorter
    lock, processing ends sooner.

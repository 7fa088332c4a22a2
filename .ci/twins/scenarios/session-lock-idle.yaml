title: A slot whose session lock runs out while it waits is free only after tryTimeout
about: SB-SESS-8, SB-PROC-15. Renewal is off. The other session waits all that time.
until: 16s
queues: {steps: {requiresSession: true, lockDuration: 6s}}
producers:
  a: {to: steps, sessionId: a, count: 1}
  b: {to: steps, sessionId: b, start: 2s, count: 1}
consumers:
  worker:
    from: steps
    start: 1s
    work: 1s
    concurrency: 1
    maxAutoLockRenewalDuration: 0
    sessionIdleTimeout: 1m
    clientRetryOptions: {tryTimeout: 4s}
expect: {completed: 2}

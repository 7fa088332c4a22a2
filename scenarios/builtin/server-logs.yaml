title: A record of every request
about: |
  An auditor asks who touched the payroll queue. In one minute, 20 payslips were
  sent and handled, and a retired program with an expired signature tried to send
  five more.

  - **storage** can tell her nothing: logging is off until someone turns it on.
  - **storage-logged** has a diagnostic setting, and the service records each
    request: every Put, Get and Delete, the empty polls and the five refusals.
  - **service-bus** refuses the five as well, but has no such log of every
    transaction. Needing one is a reason that Microsoft gives to choose Storage.
    (Premium has audit logs, not simulated here, which add up sends and receives.)

  Look at the requests logged: nearly half are empty polls. To read them, add
  `--log requests.jsonl`. On Azure the log is best effort; here nothing is missed.

  Try `--variant storage-logged --set consumers.bank.pollInterval=10s` for a
  shorter log.
until: 1m
queues:
  payroll: {service: storage}
producers:
  office: {to: payroll, start: 1s, every: 2s, count: 20}
  retired:
    to: payroll
    start: 10s
    every: 10s
    count: 5
    access: [{sas: [add], expiresAt: 1s}]
    clientRetryOptions: {maxRetries: 0}
consumers:
  bank: {from: payroll, work: 100ms}
expect: {completed: 20, unauthorized: 5, sendFailed: 5}
variants:
  storage:
    expect: {logged: 0}
  storage-logged:
    set: {storage.logging: true}
    # 25 Puts, 20 Gets and 20 Deletes, and a poll in nearly every second.
    expect: {logged: [">= 115", "<= 125"]}
  service-bus:
    set:
      queues.payroll.service: servicebus
      producers.retired.access: [{sas: [Send], expiresAt: 1s}]
    expect: {logged: 0}
focus:
  problem: storage
  fix: storage-logged
  figures: [logged, unauthorized]
  event: unauthorized

title: A Storage queue can log every request
about: |
  An auditor asks who used the payroll queue. In one minute, 20 payslips are processed. An old
  program, whose access has expired, tries to send 5 more.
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
    about: uses a Storage queue. Logging is off by default.
    expect: {logged: 0}
  storage-logged:
    about: turns Storage's logging on, with a diagnostic setting.
    set: {storage.logging: true}
    # 25 Puts, 20 Gets and 20 Deletes, and a poll in nearly every second.
    expect: {logged: [">= 115", "<= 125"]}
  service-bus:
    about: uses a Service Bus queue.
    set:
      queues.payroll.service: servicebus
      producers.retired.access: [{sas: [Send], expiresAt: 1s}]
    expect: {logged: 0}
focus:
  problem: storage
  fix: storage-logged
  figures:
    logged: Requests logged
    unauthorized: Requests rejected
  event: unauthorized
  finding: |
    With logging on, Storage logged {storage-logged.logged} requests, including the
    {storage-logged.unauthorized} that it rejected. With logging off, it logged {storage.logged}.

    Service Bus also rejected {service-bus.unauthorized}, but it has no log of every request.
  why: |
    The log has each send, receive and delete, and each poll of an empty queue. Microsoft gives
    server-side logs as a reason to choose Storage queues. On Azure the log is best effort. (Service
    Bus Premium has audit logs, not simulated here, which give totals of sends and receives.)
  try: |
    Try it with `--variant storage-logged --set consumers.bank.pollInterval=10s` for fewer polls.
    Add `--log requests.jsonl` to write the log to a file.

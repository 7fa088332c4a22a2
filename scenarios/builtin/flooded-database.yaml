title: Too many handlers overload a database
about: |
  A worker writes 2,000 rows to a database that takes 20 requests at once, and rejects any more.
  To clear the backlog sooner, the team runs ten instances with 16 handlers each.
queues:
  rows: {}
dependencies:
  database: {concurrency: 20}
servicebus: {tier: premium}
producers:
  import: {to: rows, count: 2000, batchSize: 100}
consumers:
  writer: {from: rows, instances: 10, concurrency: 16, work: 500ms, dependsOn: [database]}
expect: {offered: 2000, lost: 0, pending: 0}
variants:
  160-handlers:
    about: runs all 160 handlers.
    expect: {deadLettered: "> 1000"}
  20-handlers:
    about: keeps the ten instances, with two handlers each.
    set: {consumers.writer.concurrency: 2}
    # The database does 20 rows in 0.5 s, so 2,000 rows need 50 s.
    expect: {completed: 2000, runs: 2000, lastRunEnd: ["> 50s", "< 1m"]}
  waiting:
    about: runs 160 handlers, which wait for their turn at the database.
    set: {dependencies.database.whenFull: wait}
    expect: {completed: 2000, runs: 2000, lastRunEnd: ["> 50s", "< 51s"]}
focus:
  problem: 160-handlers
  fix: 20-handlers
  figures:
    deadLettered: Dead-lettered
    runs: Requests to the database
    completed: Rows written
  event: dead-letter
  finding: |
    With too many handlers, {160-handlers.deadLettered} of {160-handlers.offered} good rows were
    dead-lettered. With as many as the database takes, all were written in {20-handlers.lastRunEnd}.

    When the extra handlers waited for a turn, it took {waiting.lastRunEnd}. So they added little.
  why: |
    A queue protects a database only if the handlers of all instances together stay within its
    limit. `MaxConcurrentCalls` is for one instance. A rejected handler abandons its message, which
    comes back at once and soon uses up its ten deliveries.
  try: |
    Try `--variant 20-handlers --set consumers.writer.instances=15`. The setting is the same, but
    with five more instances the total is above the limit again.

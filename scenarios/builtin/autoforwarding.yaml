title: Autoforwarding moves messages to another queue
about: |
  Two branches, north and south, each send 100 reports to their own queue. With `ForwardTo`, Service
  Bus moves them to the queue of the head office.
queues:
  north: {forwardTo: head-office}
  south: {forwardTo: head-office}
  head-office: {}
producers:
  north-branch: {to: north, every: 100ms, count: 100}
  south-branch: {to: south, every: 100ms, count: 100}
consumers:
  accounts: {from: head-office, concurrency: 4, work: 50ms}
expect: {sendFailed: 0, lost: 0, pending: 0}
variants:
  fan-in:
    about: forwards both queues directly to the head office.
    expect: {forwarded: 200, completed: 200, deadLettered: 0}
  four-hops:
    about: forwards the north's reports four times. Each move is a hop.
    set:
      queues.north.forwardTo: town
      queues.town: {forwardTo: county}
      queues.county: {forwardTo: region}
      queues.region: {forwardTo: head-office}
    expect: {forwarded: 500, completed: 200, deadLettered: 0}
  five-hops:
    about: forwards the north's reports five times.
    set:
      queues.north.forwardTo: town
      queues.town: {forwardTo: county}
      queues.county: {forwardTo: region}
      queues.region: {forwardTo: country}
      queues.country: {forwardTo: head-office}
    expect: {completed: 100, deadLettered: 100}
  full:
    about: sends 5,000 reports of 250 KB while nobody receives them.
    set:
      producers.north-branch.count: 2500
      producers.north-branch.size: 250KB
      producers.south-branch.count: 2500
      producers.south-branch.size: 250KB
      consumers.accounts.start: 5m
    # 1 GB holds 4,194 messages of 250 KB.
    expect: {completed: 4194, deadLettered: 806}
focus:
  problem: five-hops
  fix: four-hops
  figures:
    deadLettered: Dead-lettered
    completed: Reports received
    sendFailed: Sends failed
  event: dead-letter
  finding: |
    Autoforwarding delivered all {four-hops.completed} reports with {four-hops}. With one more hop
    it passed the limit, and {five-hops.deadLettered} reports were dead-lettered.

    When the head office's queue was full, at {full.entities.head-office.maxSize},
    {full.deadLettered} reports were dead-lettered at the branches.
  why: |
    A message can be forwarded four times at most, and each hop is a billed operation. The sender
    gets no error, because the first queue accepted the message. Storage queues have no
    autoforwarding.
  try: |
    Try it with `--variant full --set queues.head-office.maxSizeInMegabytes=2048`.

title: The broker passes messages on, up to a point
about: |
  Two branches each send 100 sales reports to a queue of their own. With
  `forwardTo`, Service Bus moves them on to head office, with no code of ours.

  - **fan-in** forwards both queues straight there. One reader gets all 200.
  - **four-hops** sends the north's reports through a chain of three more queues.
    They arrive, and every hop is a billed operation.
  - **five-hops** adds one more. Four is the limit, so the north's reports are
    dead-lettered on the way.
  - **full** has 5,000 reports of 250 KB while head office is away. Its 1 GB
    fills up, and the rest are dead-lettered at the branches. They are not
    forwarded later.

  Look at the dead letters, then at the failed sends: there are none. The sender
  hears only that the first queue took the message. Storage has no forwarding.

  Try `--variant full --set queues.head-office.maxSizeInMegabytes=2048`.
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
    expect: {forwarded: 200, completed: 200, deadLettered: 0}
  four-hops:
    set:
      queues.north.forwardTo: town
      queues.town: {forwardTo: county}
      queues.county: {forwardTo: region}
      queues.region: {forwardTo: head-office}
    expect: {forwarded: 500, completed: 200, deadLettered: 0}
  five-hops:
    set:
      queues.north.forwardTo: town
      queues.town: {forwardTo: county}
      queues.county: {forwardTo: region}
      queues.region: {forwardTo: country}
      queues.country: {forwardTo: head-office}
    expect: {completed: 100, deadLettered: 100}
  full:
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
  figures: [deadLettered, completed]
  event: dead-letter

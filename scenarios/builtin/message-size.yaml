title: How large a message can be
about: |
  A clinic sends six files: 40 KB, 60 KB, 250 KB, 900 KB, 90 MB and 200 MB. Each
  variant takes one more than the last.

  - **storage-base64** stops at 48 KB, because Base64 makes that 64 KB.
  - **storage** stops at 64 KB, which must be text.
  - **standard** Service Bus, like Basic, stops at 256 KB, properties included.
  - **premium** stops at 1 MB by default.
  - **premium-100mb** raises the queue's limit as far as it goes (AMQP only).
  - **claim-check** stores anything over 48 KB as a blob and sends a reference.
    All six go through a plain Storage queue.

  Look at the failed sends. An oversized message is refused at once, and the SDK
  does not retry it.

  Try `--variant standard --set producers.clinic.size=100KB`: Service Bus bills
  a send or a receive once for each 64 KB begun.
queues:
  scans: {}
producers:
  clinic:
    to: scans
    every: 1m
    count: 6
    size: {cycle: [40KB, 60KB, 250KB, 900KB, 90MB, 200MB]}
consumers:
  archive: {from: scans, work: 1s}
expect: {offered: 6, pending: 0}
variants:
  storage-base64:
    set: {queues.scans.service: storage, producers.clinic.encoding: base64}
    expect: {completed: 1, sendFailed: 5}
  storage:
    set: {queues.scans.service: storage}
    expect: {completed: 2, sendFailed: 4}
  standard:
    expect: {completed: 3, sendFailed: 3}
  premium:
    set: {servicebus.tier: premium}
    expect: {completed: 4, sendFailed: 2}
  premium-100mb:
    set: {servicebus.tier: premium, queues.scans.maxMessageSizeInKilobytes: 102400}
    expect: {completed: 5, sendFailed: 1}
  claim-check:
    set:
      queues.scans.service: storage
      producers.clinic.claimCheck: {above: 48KB}
    expect: {completed: 6, sendFailed: 0, claimChecks: 5}
focus:
  problem: standard
  fix: claim-check
  figures: [sendFailed, completed]
  event: send-fail

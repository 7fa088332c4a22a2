title: Each service and tier limits the size of a message
about: |
  A clinic sends six files, one in each message: 40 KB, 60 KB, 250 KB, 900 KB, 90 MB and 200 MB. A
  message that is too large is rejected.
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
    about: uses a Storage queue, and encodes each file as Base64 text.
    set: {queues.scans.service: storage, producers.clinic.encoding: base64}
    expect: {completed: 1, sendFailed: 5}
  storage:
    about: uses a Storage queue, and the files are already text.
    set: {queues.scans.service: storage}
    expect: {completed: 2, sendFailed: 4}
  standard:
    about: uses the Standard tier (price level) of Service Bus.
    expect: {completed: 3, sendFailed: 3}
  premium:
    about: uses the Premium tier, with its default limit.
    set: {servicebus.tier: premium}
    expect: {completed: 4, sendFailed: 2}
  premium-100mb:
    about: uses Premium, with the highest limit that you can set.
    set: {servicebus.tier: premium, queues.scans.maxMessageSizeInKilobytes: 102400}
    expect: {completed: 5, sendFailed: 1}
  claim-check:
    about: >-
      stores each file over 48 KB in Blob Storage, and sends only its address through a Storage
      queue. This is the claim-check pattern.
    set:
      queues.scans.service: storage
      producers.clinic.claimCheck: {above: 48KB}
    expect: {completed: 6, sendFailed: 0, claimChecks: 5}
focus:
  problem: standard
  fix: claim-check
  figures:
    sendFailed: Files rejected
    completed: Files received
  event: send-fail
  finding: |
    A message can be {storage.entities.scans.maxMessageSize} in a Storage queue and
    {standard.entities.scans.maxMessageSize} in Service Bus Standard. Of {standard.offered} files,
    Storage rejected {storage.sendFailed} and Standard rejected {standard.sendFailed}.

    Premium allows {premium.entities.scans.maxMessageSize} by default and
    {premium-100mb.entities.scans.maxMessageSize} at most. With a claim check, all
    {claim-check.completed} files arrived.
  why: |
    Base64 makes data a third larger, so only 48 KB fits in a Storage message. The Basic tier has
    the same limit as Standard, and the limit includes a message's properties. Premium's 100 MB
    needs the AMQP protocol.
  try: |
    Try it with `--variant standard --set producers.clinic.size=100KB --full`. Service Bus bills one
    operation for each 64 KB, or part of it.

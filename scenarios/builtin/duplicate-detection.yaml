title: A retried send can charge twice
about: |
  A checkout sends 200 payments. For ten seconds the network drops the broker's
  acknowledgements. The ten payments are stored, but the sender cannot know, so
  after its 60-second timeout it sends them again.

  - **no-detection** stores the repeats, and ten customers pay twice.
  - **detection** remembers each `MessageId` for ten minutes and drops a repeat.
    The send still succeeds. The body plays no part.
  - **short-window** remembers for 20 seconds, and has forgotten by the retry.
  - **redelivery** has detection on, but five slow runs lose their locks.
    Detection guards sends, not deliveries: handlers must still be idempotent.
  - **storage** has no duplicate detection at all.

  Look at the duplicates dropped beside the payments finished twice.

  Try `--variant detection --set producers.checkout.messageId=payment`: with one
  id for all, 199 good payments are dropped in silence.
queues:
  payments: {}
producers:
  checkout: {to: payments, every: 1s, count: 200, messageId: "payment-{n}"}
consumers:
  cashier: {from: payments, concurrency: 8, work: 200ms}
faults:
  - {loseReplies: checkout, during: [10s, 20s], chance: 100%}
expect: {offered: 200, acknowledged: 200, lost: 0, pending: 0}
variants:
  no-detection:
    expect: {enqueued: 210, duplicatesDropped: 0, duplicateRuns: 10}
  detection:
    set: {queues.payments.requiresDuplicateDetection: true}
    expect: {enqueued: 200, duplicatesDropped: 10, duplicateRuns: 0}
  short-window:
    set:
      queues.payments.requiresDuplicateDetection: true
      queues.payments.duplicateDetectionHistoryTimeWindow: 20s
    expect: {enqueued: 210, duplicatesDropped: 0, duplicateRuns: 10}
  redelivery:
    set:
      queues.payments.requiresDuplicateDetection: true
      consumers.cashier.maxAutoLockRenewalDuration: 0
      consumers.cashier.handle: [{during: [100s, 105s], work: 70s}]
    expect: {enqueued: 200, duplicatesDropped: 10, duplicateRuns: 5, lockLost: 5}
  storage:
    set: {queues.payments.service: storage}
    expect: {enqueued: 210, duplicatesDropped: 0, duplicateRuns: 10}
focus:
  problem: no-detection
  fix: detection
  figures: [duplicateRuns, duplicatesDropped]
  event: duplicate

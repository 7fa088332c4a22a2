title: Duplicate detection discards a message that is sent again
about: |
  A checkout sends 200 payments. All are stored, but for ten seconds the network loses Azure's
  answers. The checkout sends those payments again.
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
    about: has duplicate detection off, which is the default.
    expect: {enqueued: 210, duplicatesDropped: 0, duplicateRuns: 10}
  detection:
    about: turns detection on, with the default window of ten minutes.
    set: {queues.payments.requiresDuplicateDetection: true}
    expect: {enqueued: 200, duplicatesDropped: 10, duplicateRuns: 0}
  short-window:
    about: has a window of 20 seconds. The retry comes after 60.
    set:
      queues.payments.requiresDuplicateDetection: true
      queues.payments.duplicateDetectionHistoryTimeWindow: 20s
    expect: {enqueued: 210, duplicatesDropped: 0, duplicateRuns: 10}
  redelivery:
    about: has detection on, but five slow handlers lose their locks.
    set:
      queues.payments.requiresDuplicateDetection: true
      consumers.cashier.maxAutoLockRenewalDuration: 0
      consumers.cashier.handle: [{during: [100s, 105s], work: 70s}]
    expect: {enqueued: 200, duplicatesDropped: 10, duplicateRuns: 5, lockLost: 5}
  storage:
    about: uses a Storage queue, which has no duplicate detection.
    set: {queues.payments.service: storage}
    expect: {enqueued: 210, duplicatesDropped: 0, duplicateRuns: 10}
focus:
  problem: no-detection
  fix: detection
  figures:
    duplicateRuns: Payments charged twice
    duplicatesDropped: Duplicates discarded
  event: duplicate
  finding: |
    Without duplicate detection, {no-detection.duplicateRuns} payments were charged twice. With it,
    Service Bus discarded the {detection.duplicatesDropped} duplicates, and
    {detection.duplicateRuns} were charged twice.

    A window of {short-window.entities.payments.duplicateDetectionHistoryTimeWindow} ended before
    the retry, so it discarded {short-window.duplicatesDropped}.

    Detection does not stop redelivery: lost locks still charged {redelivery.duplicateRuns} payments
    twice.
  why: |
    Service Bus remembers each `MessageId` during the window, and discards a message with the same
    id. It ignores the body, and the send still succeeds. Handlers must still be idempotent, which
    means safe to run twice.
  try: |
    Try it with `--variant detection --set producers.checkout.messageId=payment`. With one id for
    all, only the first payment is stored, and there is no error.

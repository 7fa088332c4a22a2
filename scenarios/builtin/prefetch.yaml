title: Prefetch speeds up short work and spoils long work
about: |
  One handler works through 200 pictures. With prefetch, the client fetches
  messages ahead into a buffer. Their locks start there, and nothing renews them
  until a handler takes over.

  - **short** tags each picture in 2 ms. Most of the time goes on two round
    trips: one to receive, one to complete.
  - **short-prefetch** has the next message ready, and takes half the time.
  - **long** spends 5 seconds on each picture.
  - **long-prefetch** keeps the buffer of 50. That is 250 seconds of work under
    locks of 60, so locks run out in the buffer. The stale copies are still
    run, and healthy messages use up their ten deliveries.
  - **long-prefetch-4** follows Microsoft's advice for a 60-second lock: at most
    20 times what is handled in a second. It is safe, and gains very little.

  Look at when the last run ended, what settled too late, and the dead letters.

  Try `--variant long-prefetch --set consumers.tagger.prefetchCount=10`, then
  12: the lock must outlast the whole buffer.
queues:
  pictures: {lockDuration: 60s}
producers:
  album: {to: pictures, count: 200}
consumers:
  tagger: {from: pictures, work: 2ms}
expect: {lost: 0, pending: 0}
variants:
  short:
    # 200 x (20 + 2 + 20) ms
    expect: {completed: 200, lockLost: 0, lastRunEnd: ["> 8.3s", "< 8.5s"]}
  short-prefetch:
    set: {consumers.tagger.prefetchCount: 50}
    # 200 x (2 + 20) ms
    expect: {completed: 200, lockLost: 0, lastRunEnd: ["> 4.3s", "< 4.5s"]}
  long:
    set: {consumers.tagger.work: 5s}
    expect: {runs: 200, lockLost: 0, lastRunEnd: ["> 1007s", "< 1009s"]}
  long-prefetch:
    set: {consumers.tagger.work: 5s, consumers.tagger.prefetchCount: 50}
    expect: {lockLost: "> 200", duplicateRuns: "> 200", deadLettered: "> 0", lastRunEnd: "> 2000s"}
  long-prefetch-4:
    set: {consumers.tagger.work: 5s, consumers.tagger.prefetchCount: 4}
    expect: {runs: 200, lockLost: 0, lastRunEnd: ["> 1003s", "< 1005s"]}
focus:
  problem: long-prefetch
  fix: long-prefetch-4
  figures: [lockLost, deadLettered, lastRunEnd]
  event: lock-lost

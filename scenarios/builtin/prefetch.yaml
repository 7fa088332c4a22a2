title: Prefetch helps short work, and loses locks on long work
about: |
  One handler processes 200 pictures, and a lock lasts 60 seconds. With prefetch, the client
  receives messages early, and keeps them in a buffer.
queues:
  pictures: {lockDuration: 60s}
producers:
  album: {to: pictures, count: 200}
consumers:
  tagger: {from: pictures, work: 2ms}
expect: {lost: 0, pending: 0}
variants:
  short:
    about: takes 2 ms for each picture, with no prefetch.
    # 200 x (20 + 2 + 20) ms
    expect: {completed: 200, lockLost: 0, lastRunEnd: ["> 8.3s", "< 8.5s"]}
  short-prefetch:
    about: takes 2 ms, with a prefetch count of 50.
    set: {consumers.tagger.prefetchCount: 50}
    # 200 x (2 + 20) ms
    expect: {completed: 200, lockLost: 0, lastRunEnd: ["> 4.3s", "< 4.5s"]}
  long:
    about: takes 5 seconds for each picture, with no prefetch.
    set: {consumers.tagger.work: 5s}
    expect: {runs: 200, lockLost: 0, lastRunEnd: ["> 1007s", "< 1009s"]}
  long-prefetch:
    about: takes 5 seconds for each picture, with a prefetch count of 50.
    set: {consumers.tagger.work: 5s, consumers.tagger.prefetchCount: 50}
    expect: {lockLost: "> 200", duplicateRuns: "> 200", deadLettered: "> 0", lastRunEnd: "> 2000s"}
  long-prefetch-4:
    about: takes 5 seconds for each picture, with a prefetch count of 4.
    set: {consumers.tagger.work: 5s, consumers.tagger.prefetchCount: 4}
    expect: {runs: 200, lockLost: 0, lastRunEnd: ["> 1003s", "< 1005s"]}
focus:
  problem: long-prefetch
  fix: long-prefetch-4
  figures:
    lockLost: Lock lost errors
    deadLettered: Dead-lettered
    lastRunEnd: Finished after
  event: lock-lost
  finding: |
    With long work and a large prefetch count, locks expired in the buffer: there were
    {long-prefetch.lockLost} lock lost errors. With a small count there were
    {long-prefetch-4.lockLost}.

    With short work, prefetch reduced the time from {short.lastRunEnd} to
    {short-prefetch.lastRunEnd}.
  why: |
    Prefetch saves the wait for each receive. But a lock starts when the message enters the buffer,
    and is not renewed there. For a 60-second lock, Microsoft advises a count of at most 20 times
    the messages processed in a second.
  try: |
    Try it with `--variant long-prefetch --set consumers.tagger.prefetchCount=10`, then 12. The
    whole buffer must be processed before its locks expire.

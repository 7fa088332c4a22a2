title: More than 80 GB waiting
about: |
  Cameras send 100 pictures a second, each 64 KB once encoded as text, and
  nothing reads them for nearly four hours. That is 1,350,000 messages, or 82 GB.

  - **service-bus** is as large as a Service Bus queue can be: 80 GB, here as 16
    partitions of 5 GB. (The default is 1 GB.) Once it is full, sends fail with
    `QuotaExceeded`, which the SDK does not retry.
  - **storage** takes them all. One queue can hold hundreds of terabytes.

  Look at the failed sends and at what is left in the queue. The 80 GB is the
  size of the whole queue; a Storage message is still 64 KB at most.

  Try `--variant service-bus --set queues.pictures.enablePartitioning=false`:
  5 GB is full in under 14 minutes.
queues:
  pictures: {maxSizeInMegabytes: 5120, enablePartitioning: true}
producers:
  cameras: {to: pictures, every: 10ms, count: 1350000, size: 64KB}
expect: {offered: 1350000, throttled: 0}
variants:
  service-bus:
    # 80 GB holds 1,310,720 messages of 64 KB.
    expect: {pending: 1310720, sendFailed: 39280}
  storage:
    set: {queues.pictures: {service: storage}}
    expect: {pending: 1350000, sendFailed: 0}
focus:
  problem: service-bus
  fix: storage
  figures: [sendFailed, pending]
  event: send-fail

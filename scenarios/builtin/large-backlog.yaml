title: Only a Storage queue holds more than 80 GB
about: |
  Cameras send 100 pictures a second, each 64 KB as text. Nothing receives them for nearly four
  hours, so 82 GB of messages must wait.
queues:
  pictures: {maxSizeInMegabytes: 5120, enablePartitioning: true}
producers:
  cameras: {to: pictures, every: 10ms, count: 1350000, size: 64KB}
expect: {offered: 1350000, throttled: 0}
variants:
  service-bus:
    about: >-
      uses the largest Service Bus queue: 16 partitions (parts) of 5 GB each.
    # 80 GB holds 1,310,720 messages of 64 KB.
    expect: {pending: 1310720, sendFailed: 39280}
  storage:
    about: uses a Storage queue.
    set: {queues.pictures: {service: storage}}
    expect: {pending: 1350000, sendFailed: 0}
focus:
  problem: service-bus
  fix: storage
  figures:
    sendFailed: Pictures rejected
    pending: Pictures stored
  event: send-fail
  finding: |
    The Service Bus queue was full at {service-bus.entities.pictures.maxSize}, and rejected
    {service-bus.sendFailed} pictures. The Storage queue stored all {storage.pending}.
  why: |
    A Service Bus queue holds 1 GB by default and 80 GB at most. When it is full, a send fails with
    `QuotaExceeded`. A Storage queue can hold hundreds of terabytes, but each of its messages is
    still 64 KB at most.
  try: |
    Try `--variant service-bus --set queues.pictures.enablePartitioning=false`. With one partition,
    the queue is full in under 14 minutes.

title: Autoscaling saves instance hours, but reacts late
about: |
  A shop gets one order every two seconds. During a sale of ten minutes, it gets eight a second. One
  instance handles one order a second.
queues:
  orders: {}
producers:
  shop: {to: orders, every: 2s, for: 1h}
  sale: {to: orders, rate: 7.5/s, start: 15m, for: 10m}
consumers:
  worker: {from: orders, concurrency: 4, work: 4s}
expect: {lost: 0, pending: 0, deadLettered: 0}
variants:
  two-instances:
    about: always runs two instances.
    set: {consumers.worker.instances: 2}
    # The backlog grows by 6 a second for 600 s, and two instances need 30 minutes for 3,600 orders.
    expect: {latencyMax: ["> 27m", "< 34m"]}
  ten-instances:
    about: always runs ten instances.
    set: {consumers.worker.instances: 10}
    expect: {latencyMax: "< 10s", instanceHours: [">= 10", "< 10.1"]}
  autoscale:
    about: runs one instance for every five messages in the queue, from 1 to 10. It looks every 30 seconds.
    set: {consumers.worker.scale: {min: 1, max: 10, target: 5}}
    expect: {peakInstances: 10, instanceHours: "< 4", latencyMax: ["> 10s", "< 2m"]}
focus:
  problem: two-instances
  fix: autoscale
  figures:
    latencyMax: Longest latency
    instanceHours: Instance hours
  event: scale-out
  finding: |
    With two instances, an order took up to {two-instances.latencyMax}. With autoscaling, the longest
    was {autoscale.latencyMax}, for {autoscale.instanceHours} instance hours.

    Ten instances took {ten-instances.latencyMax} at most, but used {ten-instances.instanceHours} hours.
  why: |
    A scaler divides the length of the queue by a target, and runs that many instances. So it acts
    only after a backlog has formed, and a new instance needs time to start. If no message may wait,
    run enough instances before the peak.
  try: |
    Try `--variant autoscale --set consumers.worker.scale.target=200`. Fewer instances run, because
    the scaler now accepts a long backlog.

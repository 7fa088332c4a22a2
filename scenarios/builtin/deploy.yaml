title: A deploy repeats work that does not end in time
about: |
  Three instances make reports, and each report takes 50 seconds. A deploy stops them one after
  another. An instance that has not ended after its grace period is killed.
queues:
  reports: {}
producers:
  portal: {to: reports, every: 5s, count: 100}
consumers:
  worker: {from: reports, instances: 3, concurrency: 6, work: 50s}
faults:
  - {deploy: worker, at: 2m, grace: 30s}
expect: {offered: 100, completed: 100, lost: 0, deadLettered: 0}
variants:
  no-grace:
    about: kills each instance at once.
    set: {faults.0.grace: 0}
    expect: {workRedone: "> 2m"}
  grace-30s:
    about: lets running handlers go on for 30 seconds.
    expect: {workRedone: "> 1m", reruns: "> 0"}
  grace-60s:
    about: lets them go on for 60 seconds, which is longer than a report takes.
    set: {faults.0.grace: 60s}
    expect: {workRedone: 0, reruns: 0}
focus:
  problem: grace-30s
  fix: grace-60s
  figures:
    reruns: Reports begun again
    workRedone: Work done again
    latencyMax: Longest latency
  event: crash
  finding: |
    With a grace period shorter than a report, {grace-30s.reruns} reports were begun again, and
    {grace-30s.workRedone} of work was repeated. With a longer one, {grace-60s.reruns} were.

    No message was lost, even with no grace period, because the worker uses peek-lock.
  why: |
    A worker that is told to stop takes no more messages, and finishes those that it has begun. If it
    is killed first, its messages stay locked until their locks expire. Then another instance starts
    them from the beginning. Make the grace period longer than the longest job.
  try: |
    Try `--variant grace-30s --set consumers.worker.mode=receive-and-delete`. The same deploy then
    loses reports.

title: A processor that waits connects again after a cut
about: SB-CONN-1. A message that comes just after the cut waits for the retry of the receive.
until: 10s
queues: {jobs: {}}
producers: {source: {to: jobs, start: 3.25s, count: 1}}
consumers: {worker: {from: jobs, start: 1s, work: 1s}}
faults: [{disconnect: worker, at: 3s}]
expect: {completed: 1}

title: The processor renews a lock while the handler works
about: SB-PROC-4. A short lock is renewed when half of it is left, and a long one 10 s before it ends.
until: 20s
queues: {short: {lockDuration: 6s}, long: {lockDuration: 25s}}
producers: {a: {to: short, count: 1}, b: {to: long, count: 1}}
consumers:
  first: {from: short, start: 1s, work: 16.5s}
  second: {from: long, start: 1s, work: 16.5s}
expect: {completed: 2, lockLost: 0}

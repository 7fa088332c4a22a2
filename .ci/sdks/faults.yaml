# For the tests of faults and skips. They run one at a time, and each begins with a reset.
queues:
  orders: {lockDuration: 5m}
  sessions: {lockDuration: 5m, requiresSession: true}
  jobs: {service: storage}

queues:
  orders: {lockDuration: 1m} # Each case sets its own.
  carts: {lockDuration: 5s, requiresSession: true}
  jobs: {service: storage}
expect: {lost: 0}

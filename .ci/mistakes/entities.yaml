queues:
  orders: {lockDuration: 5s}
  carts: {lockDuration: 5s, requiresSession: true}
  jobs: {service: storage}
expect: {lost: 0}

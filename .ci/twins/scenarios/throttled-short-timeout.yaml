title: With a short tryTimeout, new sends fail while their sender is marked busy
about: SB-RETRY-5. The second batch is throttled. The next three never leave the client, and the last one outwaits the mark.
until: 16s
topics: {events: {subscriptions: {a: {}, b: {}, c: {}, d: {}, e: {}}}}
producers:
  source:
    to: events
    start: 1s
    count: 600
    batchSize: 100
    maxConcurrentSends: 1
    clientRetryOptions: {maxRetries: 0, tryTimeout: 2.8s}
expect: {acknowledged: 200, throttled: 1}

title: A throttled send waits for its back-off, and then for 10 s
about: SB-RETRY-2, SB-RETRY-3. A batch costs 600 of a second's 1,000 credits, so only the first of each second passes.
until: 25s
topics: {events: {subscriptions: {a: {}, b: {}, c: {}, d: {}, e: {}}}}
producers:
  source: {to: events, start: 1s, count: 300, batchSize: 100, maxConcurrentSends: 1, clientRetryOptions: {delay: 500ms}}
expect: {acknowledged: 300, throttled: "> 0"}

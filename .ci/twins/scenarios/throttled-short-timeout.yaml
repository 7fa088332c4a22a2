title: With a short tryTimeout, a new send fails while its sender is marked busy
about: |
  SB-RETRY-5. Another producer spends the second's credits, so the first send is throttled. The second never leaves the client.
  The third finds that the mark has ended.
until: 16s
topics: {events: {subscriptions: {a: {}, b: {}, c: {}, d: {}, e: {}, f: {}, g: {}, h: {}, i: {}}}}
producers:
  other: {to: events, start: 1s, count: 100, batchSize: 100}
  source: {to: events, times: [1.5s, 3s, 14.5s], clientRetryOptions: {maxRetries: 1, tryTimeout: 2s}}
expect: {sendFailed: "> 0", throttled: "> 0"}

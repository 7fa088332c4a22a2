title: End-to-end times and instances, where calls take no time
servicebus: {latency: 0}
queues: {first: {}}
topics: {events: {subscriptions: {quick: {}, slow: {}}}}
producers: {shop: {to: first, every: 1m, count: 10}}
consumers:
  one: {from: first, work: 2s, handle: [{send: events}]}
  quick: {from: events/quick, work: 1s}
  slow: {from: events/slow, work: 5s, instances: 2}
variants:
  the-slowest-branch-decides:
    set: {until: 1h}
    expect: {latencyMax: 5s, endToEndP50: 7s, endToEndMax: 7s, peakInstances: 4, instanceHours: 4, entities: {events/slow: {instanceHours: 2}}}
  a-waiting-hop-counts-from-the-first-send:
    set: {until: 10m, consumers.slow.start: 1h}
    expect: {endToEndMax: 10m, endToEndP50: 5m, peakInstances: 2}
  a-back-off-stays-one-message:
    set:
      consumers.one.retry: {delay: 10s}
      consumers.one.handle: [{when: NOT EXISTS(RetryCount), then: fail}, {send: events}]
    expect: {offered: 20, retried: 10, endToEndMax: 19s, entities: {first: {completed: 10, latencyMax: 14s}}}
  a-message-in-back-off-is-waiting:
    set: {until: 30s, consumers.one.retry: {delay: 1m}, consumers.one.handle: [{then: fail}]}
    expect: {pending: 1, latencyMax: 30s, endToEndMax: 30s}
  # One is added at 30 s, and works from 45 s. The queue is empty at 1m, so it is removed then.
  start-up-counts:
    set: {until: 1h, producers.shop.count: 1, consumers.one.scale: {max: 3, cooldown: 0}}
    expect: {entities: {first: {peakInstances: 1, instanceHours: ["> 0.00833", "< 0.00834"], latencyMax: 47s}}}

queues: {archive: {}}
topics:
  sales:
    subscriptions:
      forgotten: {} # => nobody reads sales/forgotten
      forwarded: {forwardTo: archive}
      plain: {rules: {$Default: {}}}
      red:
        rules:
          $Default: {} # => whatever the rule red says
          red: "color = 'Red'"
      replaced: {rules: {$Default: "color = 'Blue'", red: "color = 'Red'"}}
consumers: {a: {from: sales/red}, b: {from: sales/plain}, c: {from: sales/replaced}}
---
queues:
  orders: {}
  watched: {}
  passed-on: {forwardDeadLetteredMessagesTo: orders}
  poisoned: {}
  flaky: {}
  retried: {}
  expiring: {defaultMessageTimeToLive: 1h, deadLetteringOnMessageExpiration: true} # => expired messages go to expiring/$deadletterqueue
  lasting: {deadLetteringOnMessageExpiration: true}
consumers:
  a: {from: orders, handle: {chance: 1%, then: dead-letter}} # => add a consumer with from: orders/$deadletterqueue
  b: {from: watched, handle: {then: dead-letter}}
  c: {from: watched/$deadletterqueue}
  d: {from: passed-on, handle: {then: dead-letter}}
  e: {from: poisoned, handle: {when: bad = 1, then: fail}} # => on all 10 deliveries
  f: {from: flaky, handle: {chance: 2%, then: fail}}
  g: {from: retried, handle: {when: sys.DeliveryCount < 3, then: fail}}
---
queues: {jobs: {service: storage}, raw: {service: storage}, steps: {requiresSession: true}, orders: {}}
producers:
  plain: {to: jobs, count: 1} # => expects Base64
  encoded: {to: jobs, count: 1, encoding: base64, size: 48KB}
  swollen: {to: jobs, count: 1, encoding: base64, size: 49KB} # => 48KB at most
  agreed: {to: raw, count: 1}
  late: {to: raw, count: 1, delay: 7d} # => SQ-TTL-5
  sessionless: {to: steps, count: 1} # => give the producer sessionId
  large: {to: orders, count: 1, size: 1MB} # => 256KB at most
  checked: {to: orders, count: 1, size: 1MB, claimCheck: {above: 200KB}}
consumers:
  a: {from: jobs, host: functions}
  b: {from: raw, host: functions, messageEncoding: none}
---
queues:
  express: {enableExpress: true} # => enableExpress is not modelled
  plain: {enablePartitioning: false, autoDeleteOnIdle: P10675199DT2H48M5.4775807S}
  daily: {defaultMessageTimeToLive: "24:00:00"} # => is 24 days (FN-CFG-3); for hours, write 24h
---
# With no producers, dead letters that have no sender are forwarded through duplicate detection.
queues:
  orders: {forwardDeadLetteredMessagesTo: failed}
  failed: {requiresDuplicateDetection: true}
consumers:
  worker: {from: orders, handle: [{then: dead-letter}]}
---
# No warning: the real program may be the one that reads.
topics: {sales: {subscriptions: {billing: {}}}}
producers: {shop: {to: sales, rate: 5/s, for: 10s}}
faults: [{crash: command, at: 5s}]

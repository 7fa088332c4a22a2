version: 1
topic: topics
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-queues-topics-subscriptions]
questions:
  - id: subscriptions-for-five-workers
    traps: [15]
    rules: [SB-TOP-1, SB-RECV-1]
    prompt: >-
      A shop sends a message to a topic for each product that is returned. The Refunds program runs three workers, and the
      Stock program runs two. You need each program to handle each return once. Which subscriptions should you create?
    scenario:
      servicebus: {latency: 0}
      topics: {returns: {subscriptions: {a: {}}}}
      producers: {shop: {to: returns, count: 10}}
      consumers:
        refunds: {from: returns/a, instances: 3, work: 1s}
        stock: {from: returns/a, instances: 2, work: 1s}
    goal: {runs: 20}
    options:
      - wrong: One, which all five workers share
        why: The five would compete for one copy, so each return would reach only one of the programs.
      - right: Two, one for each program
        why: Each program gets one copy of each return, and its workers compete for that copy.
        set: {topics.returns.subscriptions.b: {}, consumers.stock.from: returns/b}
      - wrong: Five, one for each worker
        why: Each worker would get its own copy, so every return would be refunded three times.
        set:
          topics.returns.subscriptions: {a: {}, b: {}, c: {}, d: {}, e: {}}
          consumers:
            refunds-1: {from: returns/a}
            refunds-2: {from: returns/b}
            refunds-3: {from: returns/c}
            stock-1: {from: returns/d}
            stock-2: {from: returns/e}

  - id: reader-starts-next-week
    rules: [SB-TOP-1, SB-TOP-6, SB-FWD-2]
    prompt: >-
      Billing reads the subscription `billing` of the topic `sales`. A new program, Reports, will start next week. You need
      Reports to get every order from today on, and Billing must not be affected. What should you do?
    options:
      - right: Today, create a subscription for Reports.
        why: Its copies wait there until Reports starts. A subscription needs no connected worker.
      - wrong: Next week, create a subscription for Reports.
        why: A topic keeps no history, so Reports would miss this week's orders.
      - wrong: Next week, connect Reports to `billing`.
        why: Billing will have completed this week's copies, and the two programs would compete for new ones.
      - wrong: Today, forward `billing` to a queue for Reports.
        why: Autoforwarding moves messages, so Billing would get none.

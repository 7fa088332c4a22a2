version: 1
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-queues-topics-subscriptions]
questions:
  - id: labels-before-the-van
    topic: load-leveling
    rules: [CH-PAT-1, CH-PAT-2, SB-RECV-1]
    prompt: >-
      A shop sends 120 orders to a queue at the start of each hour. A worker handles one order a minute. You need to
      finish all of them within 45 minutes, with as few workers as possible. How many workers should you run?
    scenario:
      servicebus: {latency: 0}
      queues: {orders: {}}
      producers: {shop: {to: orders, count: 120}}
      consumers: {worker: {from: orders, work: 1m}}
    goal: {completed: 120, lastRunEnd: ["<= 45m", "> 30m"]}
    options:
      - wrong: "1"
        why: One worker needs two hours for each hour's orders, so the backlog would grow every hour.
        set: {consumers.worker.instances: 1}
      - wrong: "2"
        why: Two are enough for the average load, but the last order would be finished after 60 minutes.
        set: {consumers.worker.instances: 2}
      - right: "3"
        why: The three compete, so each gets 40 orders. They finish in 40 minutes.
        set: {consumers.worker.instances: 3}
      - wrong: "120"
        why: That is the number for the peak. With a queue, the orders can wait, so you do not need so many.
        set: {consumers.worker.instances: 120}
    explanation: Start from the average load. Add workers only if the delay is too long.

  - id: quiet-queue-fast-and-cheap
    topic: long-polling
    traps: [4]
    rules: [SB-RECV-5, SB-BILL-4]
    prompt: >-
      A Service Bus queue gets a few orders an hour. Its worker waits one second for a message, sleeps for 30 seconds, and
      asks again. You need each order to start at once, and you must not make more requests. What should you do?
    options:
      - wrong: Keep the wait, and sleep for only a tenth of a second.
        why: Orders would start quickly, but the worker would make many more empty requests.
      - right: Wait for 60 seconds, and do not sleep.
        why: This is long polling. The call returns as soon as an order arrives, and an empty queue costs one request a minute.
      - wrong: Keep the code, and run a second worker.
        why: That makes twice as many requests, and an order can still arrive while both workers sleep.
      - wrong: Wait for 60 seconds, and sleep for 60 seconds.
        why: There are fewer requests, but an order that arrives during the sleep must wait.

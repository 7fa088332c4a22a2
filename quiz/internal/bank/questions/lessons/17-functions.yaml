version: 1
topic: functions
exams: [az-204, ai-200]
questions:
  - id: function-three-attempts
    rules: [FN-SB-4, FN-SB-5, FN-SBSET-1, FN-QSET-5]
    sources: [/azure/azure-functions/functions-bindings-service-bus-trigger]
    prompt: |-
      A function has a Service Bus trigger. It throws an exception for an invalid order, and so runs ten times for that
      order.

      You need to dead-letter such an order after three runs.

      What should you set?
    scenario:
      queues: {orders: {}}
      producers: {shop: {to: orders, count: 1}}
      consumers: {function: {from: orders, host: functions, work: 1s, handle: [{then: fail}]}}
      until: 1h
    goal: {runs: 3, deadLettered: 1}
    options:
      - wrong: "`maxDequeueCount` to 3, in host.json"
        why: That setting is for the Storage queue trigger, so nothing changes.
      - wrong: "`maxConcurrentCalls` to 3, in host.json"
        why: That limits how many messages are handled at the same time.
        set: {consumers.function.maxConcurrentCalls: 3}
      - right: "`MaxDeliveryCount` to 3, on the queue"
        why: The host only abandons the message. The broker counts the deliveries, and dead-letters it.
        set: {queues.orders.maxDeliveryCount: 3}
      - wrong: "`autoCompleteMessages` to false, in host.json"
        why: That changes what happens after a success. It does not limit the attempts.
        set: {consumers.function.autoCompleteMessages: false}

  - id: function-never-sees-plain-text
    traps: [23]
    rules: [FN-Q-13, FN-QSET-6, SQ-NET-5]
    sources: [/azure/azure-functions/functions-bindings-storage-queue]
    prompt: |-
      An app sends JSON as plain text to the Storage queue `invoices`. A function has a trigger on that queue, with default
      settings. It never runs, and every message appears in `invoices-poison`.

      You need to make it process new messages.

      What should you set in host.json?
    scenario:
      queues: {invoices: {service: storage}}
      producers: {shop: {to: invoices, count: 1}}
      consumers: {print: {from: invoices, host: functions}}
      until: 10m
    goal: {runs: 1, completed: 1}
    options:
      - right: "`messageEncoding` to `none`"
        why: The trigger expects Base64 by default. Either change this setting, or make the app send Base64.
        set: {consumers.print.messageEncoding: none}
      - wrong: "`maxDequeueCount` to 10"
        why: Text that is not Base64 goes to the poison queue at once, with no attempts.
        set: {consumers.print.maxDequeueCount: 10}
      - wrong: "`visibilityTimeout` to 5 minutes"
        why: That is the wait after the function fails, and the function never ran.
        set: {consumers.print.visibilityTimeout: 5m}
      - wrong: "`batchSize` to 1"
        why: That is how many messages the host receives in one call. Each is still read as Base64.
        set: {consumers.print.batchSize: 1}

version: 1
topic: events
exams: [az-204, ai-200]
questions:
  - id: large-orders-to-fraud-check
    rules: [CH-EG-10]
    sources: [/azure/event-grid/event-filtering]
    prompt: |-
      A shop publishes `Shop.OrderPlaced` events to an Event Grid custom topic. Each has a subject such as `/orders/7`, and
      the order's total in `data.total`.

      You need to send only orders above 1,000 to a fraud check.

      What should its event subscription use?
    options:
      - wrong: A filter on the event type
        why: Large and small orders have the same type.
      - wrong: A filter on the start of the subject
        why: The subject holds the order's number, and not its total.
      - wrong: A SQL filter
        why: SQL filters belong to Service Bus subscriptions.
      - right: An advanced filter
        why: It can compare a field of the data, as in `data.total NumberGreaterThan 1000`.

  - id: refund-must-wait-for-worker
    traps: [25]
    rules: [CH-EVT-1, CH-EG-4, CH-EH-1, SB-CFG-3]
    sources: [/azure/service-bus-messaging/compare-messaging-services]
    prompt: |-
      A shop asks a worker to pay refunds. The worker is sometimes off for a whole weekend.

      You need to keep each refund until it is paid, and have the service dead-letter a refund that fails many times.

      Where should the shop send them?
    options:
      - wrong: To an Event Grid custom topic that calls the worker
        why: Event Grid stops retrying after 24 hours at most, so Saturday's refunds would not reach the worker.
      - right: To a Service Bus queue
        why: A refund is work that must be done. It waits in the queue, and is dead-lettered after too many deliveries.
      - wrong: To an event hub
        why: Event Hubs keeps events for a set time. It does not know which were handled, and has no dead-letter queue.
      - wrong: To a Storage queue
        why: The refunds would wait, but a Storage queue has no dead-letter queue.

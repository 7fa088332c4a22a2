- term: event
  topics: [events]
  names: [notification, message or event, discrete event]
  see: [message, Event Grid, Event Hubs]
  rules: [CH-EVT-1]
  source: /azure/service-bus-messaging/compare-messaging-services
  definition:
    en: >-
      A report that something has happened, such as "a file was created". Its sender expects no particular action. A
      message is different: its sender expects some work to be done.

- term: Event Grid
  topics: [events]
  prose: [Event Grid]
  names: [Azure Event Grid, webhook, event subscription]
  see: [event, Event Hubs, Service Bus]
  rules: [CH-EVT-1, CH-EG-1, CH-EG-4, CH-EG-6, CH-EG-7]
  source: /azure/event-grid/delivery-and-retry
  definition:
    en: >-
      A service that pushes single events to the programs that subscribe to them. Use it to react to a change, such as a
      new blob. Delivery is at least once, in no guaranteed order.

- term: Event Hubs
  topics: [events]
  prose: [Event Hub]
  names: [Azure Event Hubs, stream, event stream, telemetry, Kafka, Capture, throughput unit]
  see: [event, consumer group, checkpoint, partition]
  rules: [CH-EVT-1, CH-EH-1, CH-EH-2, CH-EH-7]
  source: /azure/event-hubs/event-hubs-features
  definition:
    en: >-
      A service for very large streams of events, such as telemetry or logs. Reading removes nothing, so events can be
      read again until their retention time ends. Order is kept only inside a partition.

- term: consumer group
  topics: [events]
  prose: [consumer group]
  see: [Event Hubs, checkpoint, subscription]
  rules: [CH-EH-3, CH-EH-7]
  source: /azure/event-hubs/event-hubs-features
  definition:
    en: One application's own view of an event hub. Each consumer group reads all the events, at its own speed.

- term: checkpoint
  topics: [events]
  prose: [checkpoint]
  names: [offset, EventProcessorClient]
  see: [Event Hubs, consumer group]
  rules: [CH-EH-4]
  source: /azure/event-hubs/event-hubs-features
  definition:
    en: >-
      The position that an Event Hubs reader has saved for one partition, usually in Blob Storage. After a crash, it
      reads again from the last checkpoint.

version: 1
topic: events
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/compare-messaging-services]
questions:
  - id: message-event-or-stream
    exams: [az-204]
    traps: [25]
    rules: [CH-EVT-1, CH-EH-1, CH-EG-1]
    prompt: |-
      You need to choose a service for each of four workloads.

      Which service should you use for each?
    pairs:
      - item: Call a webhook whenever a blob is created
        right: Event Grid
        why: It pushes each event to its subscribers.
      - item: Receive 100,000 clicks a second, and read them again tomorrow
        right: Event Hubs
        why: It stores a stream of events. Reading does not remove them.
      - item: Process payments in order, and dead-letter any that fail
        right: Service Bus
        why: These are commands, which need sessions, settlement and dead-lettering.
      - item: Tell three teams' apps when a virtual machine is deleted
        right: Event Grid
        why: Azure publishes such events automatically, and does not expect any action from the subscribers.

  - id: replay-last-week
    exams: [az-204]
    traps: [25]
    rules: [CH-EH-1, CH-EH-3, SB-TOP-6, SB-LOCK-3]
    prompt: |-
      Sensors send a continuous stream of readings, and one app already reads it.

      You need to let each new analysis app start by reading the past three days.

      Where should the sensors send the readings?
    options:
      - wrong: To a Service Bus topic
        why: A new subscription gets only what is sent after it is created.
      - right: To an event hub
        why: Events stay for the retention period, even after they are read. A new consumer group can start from an earlier time.
      - wrong: To an Event Grid custom topic
        why: It pushes each event to the subscriptions that exist at that time. You cannot read old events.
      - wrong: To a Storage queue
        why: The first app deletes each reading after handling it.

  - id: event-grid-gives-up
    rules: [CH-EG-3, CH-EG-4, CH-EG-6]
    sources: [/azure/event-grid/delivery-and-retry]
    prompt: >-
      An Event Grid event subscription pushes events to a webhook, with default settings. The webhook
      returns status 503 for three days. What happens to an event that is published at the start of that time?
    options:
      - wrong: It is retried for up to a day, and then dead-lettered.
        why: Unlike Service Bus, Event Grid dead-letters only if you give it a blob container to write to.
      - right: It is retried for up to a day, and then dropped.
        why: By default, an event's time to live is 24 hours, and dead-lettering is off.
      - wrong: It is retried until the webhook works again.
        why: Retries end at the attempt limit or the event's time to live, whichever comes first.
      - wrong: It is dropped after the first attempt fails.
        why: That happens for a few status codes, such as 400. Status 503 is retried.

  - id: webhook-status-codes
    rules: [CH-EG-2, CH-EG-3, CH-EG-5]
    sources: [/azure/event-grid/delivery-and-retry]
    prompt: Event Grid pushes an event to a webhook. What does Event Grid do after each response?
    pairs:
      - item: 202 Accepted, immediately
        right: Counts it as delivered
        why: The codes from 200 to 204 mean success.
      - item: 400 Bad Request, immediately
        right: Stops, and does not retry
        why: The same request would fail again, so the event is dead-lettered or dropped.
      - item: 500 Internal Server Error, immediately
        right: Schedules a retry
        why: The error may be temporary, so Event Grid retries, with longer waits each time.
      - item: No response for two minutes
        right: Schedules a retry
        why: It waits 30 seconds for a response. Put slow work in a queue.

  - id: event-grid-filter-pdfs
    rules: [CH-EG-10]
    sources: [/azure/event-grid/event-filtering]
    prompt: |-
      A storage account has an Event Grid event subscription.

      You need to deliver events only for new PDF files in the container `inbox`.

      How should you complete the filter?
    language: json
    code: |
      "filter": {
        "[[1]]": ["Microsoft.Storage.BlobCreated"],
        "[[2]]": "/blobServices/default/containers/inbox/",
        "[[3]]": ".pdf"
      }
    blanks:
      - - {wrong: advancedFilters, why: "That takes conditions, each with an operator and a key."}
        - {wrong: correlationFilter, why: That belongs to Service Bus subscriptions.}
        - {right: includedEventTypes, why: It lists the kinds of event to deliver.}
      - - {wrong: subjectEndsWith, why: The subject ends with the blob's name.}
        - {right: subjectBeginsWith, why: A blob event's subject starts with the path of its container.}
        - {wrong: sqlExpression, why: Event Grid has no SQL filters.}
      - - {wrong: subjectBeginsWith, why: The file extension is at the end of the subject.}
        - {wrong: dataContentType, why: "That is not a filter key, and `.pdf` is not a content type."}
        - {right: subjectEndsWith, why: "The subject ends with the blob's name, and so with its extension."}

  - id: events-into-a-queue
    traps: [25]
    rules: [CH-EVT-1, CH-EG-1, CH-PAT-1]
    sources: [/azure/service-bus-messaging/compare-messaging-services, /azure/event-grid/handler-service-bus]
    prompt: |-
      Thousands of blobs can be uploaded at the same time. Each needs ten minutes on one of four GPU workers.

      You need to let each worker take a job when it is free. If a worker crashes, another must get its job.

      How should the blob events reach the workers?
    options:
      - wrong: From Event Grid to a webhook on each worker
        why: Every webhook would get every event, even when its worker is busy. A webhook must also respond in 30 seconds.
      - wrong: From Event Grid into a Service Bus topic, a subscription for each worker
        why: Each worker would get a copy of every job.
      - wrong: From Event Grid into an event hub, a consumer group for each worker
        why: Each consumer group reads the whole stream, and there is no lock on a single event.
      - right: From Event Grid into a Service Bus queue that the workers share
        why: Event Grid reports each upload, and the queue holds the jobs until a worker locks and completes each.

  - id: more-readers-than-partitions
    exams: [az-204]
    rules: [CH-EH-3, CH-EH-2]
    sources: [/azure/event-hubs/event-hubs-features]
    prompt: >-
      An event hub has four partitions. You run six instances of `EventProcessorClient` in one consumer group, with one
      checkpoint store. After they have divided the work, how many are processing events?
    options:
      - right: Four, with one partition each
        why: In a consumer group, one processor owns each partition. The other two are idle.
      - wrong: Six, competing for each event
        why: That is how the receivers of a queue work. Event Hubs assigns partitions, not single events.
      - wrong: Six, each reading every event
        why: That would need six consumer groups.
      - wrong: One, with all four partitions
        why: The processors divide the partitions among themselves.

  - id: service-for-telemetry
    exams: [az-204]
    traps: [25]
    rules: [CH-EVT-1, CH-EH-1, CH-EH-3]
    prompt: |-
      Vehicles send 200,000 position readings a second. Two teams analyze all of the readings, each at its own speed.

      You need to receive the readings, and let each team read yesterday's readings again.

      Which service should you use?
    options:
      - {wrong: Azure Event Grid, why: It delivers separate events to handlers. It does not keep a stream to read again.}
      - {right: Azure Event Hubs, why: It is designed for large streams. Reading does not remove an event.}
      - {wrong: Azure Service Bus, why: "A completed message is deleted, so it cannot be read again."}
      - {wrong: Azure Queue Storage, why: "Each message goes to one worker, which then deletes it."}

  - id: service-for-resource-changes
    traps: [25]
    rules: [CH-EVT-1, CH-EG-1, CH-EG-9]
    prompt: |-
      Users upload images to Azure Blob Storage. You cannot change the apps that upload them.

      You need to call an HTTPS endpoint soon after each upload, without polling.

      Which service should you use?
    options:
      - {right: Azure Event Grid, why: Blob Storage publishes an event for each new blob. Event Grid pushes it to the endpoint.}
      - {wrong: Azure Event Hubs, why: Its consumers read a stream. It does not call an endpoint.}
      - {wrong: Azure Service Bus, why: Its receivers ask for messages. It does not call an endpoint.}
      - {wrong: Azure Queue Storage, why: A worker must poll a Storage queue. It does not call an endpoint.}

  - id: service-for-payments
    traps: [1, 25]
    rules: [CH-EVT-1, CH-EG-1, CH-EH-1, CH-PICK-6, CH-PICK-10]
    prompt: |-
      A bank's app sends payment instructions to a group of workers.

      You need to handle each account's payments in order. A payment that keeps failing must be dead-lettered automatically.

      Which service should you use?
    options:
      - {wrong: Azure Event Grid, why: "It can dead-letter an event, but it does not guarantee the order."}
      - {wrong: Azure Event Hubs, why: "It keeps the order in a partition, but it has no dead-letter queue."}
      - {wrong: Azure Queue Storage, why: "It does not guarantee the order, and it has no dead-letter queue."}
      - {right: Azure Service Bus, why: "Sessions guarantee the order, and every queue has a dead-letter queue."}

  - id: service-for-huge-backlog
    exams: [az-204]
    traps: [2, 25]
    rules: [CH-EVT-1, CH-PICK-1, CH-EH-1, CH-EG-7]
    sources: [/azure/service-bus-messaging/compare-messaging-services, /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted]
    prompt: |-
      An app creates 300 GB of small jobs in one night. Workers finish them during the next five days, in any order.

      You need to keep all the jobs in one place. Each job must be removed when a worker has finished it.

      What should you use?
    options:
      - {wrong: A Service Bus queue, why: A Service Bus queue holds at most 80 GB.}
      - {wrong: An event hub, why: "A consumer cannot remove an event. Events are removed by age, whether or not they were handled."}
      - {right: A Storage queue, why: "It can hold far more than 300 GB, and a worker deletes each job that it finishes."}
      - {wrong: An Event Grid custom topic, why: It pushes events and keeps them for at most one day. It is not a work queue.}

  - id: message-or-event
    traps: [25]
    rules: [CH-EVT-1]
    prompt: |-
      An online shop sends four kinds of data.

      You need to choose a service for each kind, so you first classify the data.

      What is each one?
    pairs:
      - item: "\"Charge this card.\" The sender expects this to be done."
        right: A message
        why: The sender expects a specific action. Use a queue, such as Service Bus.
      - item: "\"An order was shipped.\" The sender expects nothing."
        right: A discrete (single) event
        why: It reports one change, and each subscriber decides what to do. Use Event Grid.
      - item: Every click on the website, for analysis over time
        right: A series (stream) of events
        why: The events are useful together, in time order. Use Event Hubs.
      - item: "\"Print this invoice.\" The sender waits for a reply."
        right: A message
        why: The sender and the receiver have agreed what must happen. Use a queue.

  - id: two-reasons-for-event-hubs
    exams: [az-204]
    traps: [25]
    rules: [CH-EVT-1, CH-EH-1, CH-EH-7, CH-CMP-10, CH-PICK-10]
    sources: [/azure/service-bus-messaging/compare-messaging-services, /azure/event-hubs/event-hubs-features]
    prompt: |-
      You design a system that collects data from many applications.

      You need to choose between Event Hubs and Service Bus.

      Which two requirements are reasons to choose Event Hubs?
    options:
      - wrong: Each item is locked while one worker handles it.
        why: That is peek-lock in Service Bus. Event Hubs does not lock an event.
      - right: A consumer can read yesterday's items again.
        why: Event Hubs keeps events for the retention period, even after they are read.
      - wrong: An item that keeps failing is dead-lettered.
        why: Service Bus does that. Event Hubs has no dead-letter queue.
      - right: Millions of items arrive each second.
        why: Event Hubs is designed for streams of this size.
      - wrong: An item can be scheduled for a later time.
        why: Service Bus has scheduled messages. Event Hubs does not.

  - id: notify-unknown-subscribers
    traps: [15, 25]
    rules: [CH-EVT-1, CH-EG-1, CH-EG-9, CH-EH-1, CH-PAT-2]
    prompt: |-
      Your app announces each new version of a model. Several teams each have a webhook. No team runs a worker.

      You need to have Azure call every team's webhook for each announcement.

      Does the proposal meet the goal?
    proposals:
      - right: Publish to an Event Grid custom topic. Create an event subscription for each webhook.
        why: Event Grid pushes each event to every matching event subscription.
      - wrong: Send to a Service Bus topic. Create a subscription for each team.
        why: Each team gets a copy, but must receive it. Service Bus does not call a webhook.
      - wrong: Send to one Storage queue that the teams share.
        why: A Storage queue must be polled, and each message goes to only one team.

  - id: order-needs-work-and-notice
    traps: [25]
    rules: [CH-EVT-1, CH-EG-1, CH-PICK-10]
    prompt: |-
      One of several workers must pack each order, when that worker is free. After an order is shipped, Azure must call the
      webhooks of any number of partners.

      You need to choose a service for each task.

      What should you use?
    options:
      - wrong: Event Grid for packing, and a Service Bus queue for the partners
        why: Event Grid would push each order to a worker that may be busy. A queue does not call webhooks.
      - right: A Service Bus queue for packing, and Event Grid for the partners
        why: Packing is work for one worker, so it is a message. "Shipped" is an event for any number of subscribers.
      - wrong: A Service Bus queue for packing, and a Storage queue for the partners
        why: The first choice is right, but a Storage queue does not call webhooks.
      - wrong: Event Hubs for packing, and a Service Bus topic for the partners
        why: Event Hubs does not give each order to the next free worker. A Service Bus topic does not call webhooks.

  - id: publish-your-own-events
    rules: [CH-EG-9]
    sources: [/azure/event-grid/custom-topics]
    prompt: |-
      Your app classifies documents. It will publish an event of its own type after each document.

      You need to create the Event Grid resource that the app sends these events to.

      What should you create?
    options:
      - {wrong: A system topic, why: "A system topic has the events of an Azure service, such as Blob Storage. Your app cannot publish to it."}
      - {wrong: An event subscription, why: That selects events from a topic and names their handler. You cannot publish to it.}
      - {right: A custom topic, why: It has an endpoint to which your own app sends events.}
      - {wrong: A webhook, why: That is an event handler. It receives events from Event Grid.}

  - id: event-grid-filter-on-data
    rules: [CH-EG-10]
    sources: [/azure/event-grid/event-filtering]
    prompt: |-
      Each event in an Event Grid custom topic has a number, `confidence`, in its data.

      You need to deliver only the events whose confidence is below 0.6.

      How should you complete the filter of the event subscription?
    language: json
    code: |
      "filter": {
        "[[1]]": [
          {"operatorType": "[[2]]", "key": "[[3]]", "value": 0.6}
        ]
      }
    blanks:
      - - {wrong: includedEventTypes, why: That lists event types. It cannot test the data.}
        - {wrong: subjectBeginsWith, why: That tests only how the subject begins.}
        - {right: advancedFilters, why: An advanced filter can test a field of the data.}
      - - {right: NumberLessThan, why: It selects an event whose number is below the value.}
        - {wrong: NumberNotIn, why: That excludes a list of exact numbers. It does not compare sizes.}
        - {wrong: StringBeginsWith, why: "That tests text, and the confidence is a number."}
      - - {wrong: subject, why: That is the event's subject. The confidence is in its data.}
        - {right: data.confidence, why: "The key of a field in the data starts with `data.`."}
        - {wrong: user.confidence, why: That is how a Service Bus SQL filter names an application property.}

  - id: event-grid-keep-undelivered
    rules: [CH-EG-4, CH-EG-6, CH-EG-11]
    sources: [/azure/event-grid/manage-event-delivery, /azure/event-grid/delivery-and-retry]
    prompt: |-
      An Event Grid event subscription pushes events to a webhook that is sometimes unavailable.

      You need to stop the retries of an event after two hours, and keep each event that was not delivered.

      Which two actions should you perform?
    options:
      - right: Set the event time to live to 120 minutes.
        why: Event Grid stops when the time to live or the maximum number of attempts is reached.
      - wrong: Set the maximum delivery attempts to 2.
        why: That is a number of attempts, not of hours. The second attempt can come after only ten seconds.
      - wrong: Set the time between retries to two hours.
        why: You cannot change the retry schedule.
      - right: Set a blob container as the dead-letter location.
        why: Dead-lettering is off by default. When it is on, Event Grid writes undelivered events to the container.
      - wrong: Read the topic's built-in dead-letter queue.
        why: Service Bus has built-in dead-letter queues. An Event Grid topic has none.

  - id: event-grid-delivers-twice
    traps: [6]
    rules: [CH-EG-1, CH-EG-2, CH-EG-3]
    sources: [/azure/event-grid/delivery-and-retry]
    prompt: |-
      A webhook receives events from Event Grid, and adds a database row for each. Sometimes one event creates two rows.

      You need to prevent the duplicate rows, without losing an event.

      What should you do?
    options:
      - right: Skip an event whose `id` is already stored.
        why: Event Grid delivers at least once, so the handler must be idempotent.
      - wrong: Set the maximum delivery attempts to 1.
        why: An event would then be lost when its only attempt fails.
      - wrong: Return status 500 after adding each row.
        why: That reports a failure, so Event Grid sends the event again.
      - wrong: Enable duplicate detection on the topic.
        why: That is a feature of Service Bus. Event Grid does not have it.

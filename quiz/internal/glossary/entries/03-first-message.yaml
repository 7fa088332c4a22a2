- term: namespace
  topics: [sdk]
  prose: [namespace]
  names: [Service Bus namespace, fully qualified namespace, servicebus.windows.net]
  see: [entity, tier, storage account]
  rules: [SB-TOP-1, SB-NAME-1, SB-TIER-8]
  source: /azure/service-bus-messaging/service-bus-messaging-overview
  definition:
    en: >-
      The Service Bus resource that holds your queues and topics. You create it first. It has a tier, and a host name
      such as `contoso.servicebus.windows.net`.

- term: entity
  topics: [sdk]
  prose: [entity]
  names: [messaging entity, MessagingEntityNotFound, MessagingEntityAlreadyExists, MessagingEntityDisabled]
  see: [queue, topic, subscription]
  rules: [SB-TOP-1, SB-LIM-7, SB-ERR-7]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: One word for a queue, a topic or a subscription in Service Bus.

- term: AMQP
  topics: [protocols]
  prose: [AMQP]
  names: [Advanced Message Queuing Protocol, AMQP 1.0, protocol, WebSockets, AmqpWebSockets, port, 5671, REST, HTTP,
    HTTPS, JMS]
  see: [SDK client, long polling]
  rules: [SB-NET-1, SQ-ACC-1, CH-CMP-21]
  source: /azure/service-bus-messaging/service-bus-amqp-overview
  definition:
    en: >-
      Advanced Message Queuing Protocol: an open standard for sending and receiving messages over a connection that
      stays open. The Service Bus SDKs use it.

- term: connection string
  topics: [sdk, access-control]
  prose: [connection string]
  names: [from_connection_string]
  see: [shared access signature, managed identity]
  rules: [SB-SAS-1, SB-SAS-2, SB-RBAC-3, SQ-AUTH-2]
  source: /azure/service-bus-messaging/service-bus-sas
  definition:
    en: >-
      A text with the address of a service and a secret key. Anyone who has it can use the service. Microsoft recommends
      Microsoft Entra ID instead.

- term: SDK client
  topics: [sdk]
  prose: [SDK]
  names: [SDK, client, client library, ServiceBusClient, ServiceBusAdministrationClient, Azure.Messaging.ServiceBus,
    azure-servicebus]
  see: [producer, consumer, processor, QueueClient]
  rules: [SB-SDK-1, SB-SDK-2, SB-SDK-3, SB-SDK-7, SQ-NET-1]
  source: /azure/service-bus-messaging/service-bus-dotnet-get-started-with-queues
  definition:
    en: >-
      An SDK (software development kit) is Microsoft's library for your programming language. Its client is the object
      through which your code calls the service. Create one client, and reuse it.

- term: processor
  topics: [sdk]
  prose: [processor]
  except: [Message Processor]
  names: [ServiceBusProcessor, CreateProcessor, StartProcessingAsync, AutoCompleteMessages, auto-complete,
    MaxConcurrentCalls, concurrency]
  see: [handler, renew, prefetch]
  rules: [SB-PROC-1, SB-PROC-2, SB-PROC-3, SB-SDK-4]
  source: /azure/service-bus-messaging/service-bus-dotnet-get-started-with-queues
  definition:
    en: >-
      An object of the .NET SDK that receives messages in a loop and calls your handler for each one. By default, it
      completes the message if the handler returns. It abandons the message if the handler throws an exception.

- term: handler
  topics: [sdk]
  prose: [handler]
  names: [message handler, error handler, ProcessMessageAsync, ProcessErrorAsync]
  see: [processor, idempotent]
  rules: [SB-SDK-4, SB-PROC-2]
  source: /azure/service-bus-messaging/service-bus-dotnet-get-started-with-queues
  definition:
    en: >-
      Your function that processes one message. A processor needs two handlers: `ProcessMessageAsync` for messages, and
      `ProcessErrorAsync` for errors.

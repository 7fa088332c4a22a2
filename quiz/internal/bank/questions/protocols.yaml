version: 1
topic: protocols
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-faq]
questions:
  - id: python-only-port-443
    rules: [SB-NET-1]
    prompt: |-
      A Python worker cannot connect to Service Bus from an office. The office's firewall allows outbound traffic only on
      port 443, and you cannot change it.

      You need to let the worker connect.

      What should you do?
    options:
      - wrong: Sign in with an identity instead of a connection string.
        why: The authentication method does not change the port.
      - wrong: Set the client's transport to the REST API over HTTPS.
        why: Service Bus has a REST API, but the SDK sends and receives over AMQP only.
      - wrong: Move the queue from a Standard namespace to Premium.
        why: Every tier uses the same ports.
      - right: Set the client's transport type to AMQP over WebSockets.
        why: AMQP normally uses ports 5671 and 5672. `TransportType.AmqpOverWebsocket` uses the same protocol over port 443.

  - id: protocol-for-each-client
    exams: [az-204]
    rules: [SB-NET-1, SQ-ACC-1, CH-CMP-21]
    sources: [/azure/service-bus-messaging/service-bus-faq, /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted]
    prompt: Which protocol does each client use for its messages?
    pairs:
      - item: "`ServiceBusClient`, with default options"
        right: AMQP 1.0 over TCP
        why: That is the default transport, on port 5671.
      - item: The client library for Storage queues
        right: REST over HTTPS
        why: Storage queues have no other protocol.
      - item: A `curl` script that posts to a Service Bus queue
        right: REST over HTTPS
        why: Service Bus has a REST API as well as AMQP.
      - wrong: MQTT over TCP
        why: Neither queue service supports MQTT. Event Grid namespaces do.

  - id: send-http-receive-amqp
    rules: [SB-MSG-7, SB-MSG-5]
    sources: [/azure/service-bus-messaging/service-bus-messages-payloads]
    prompt: >-
      A device can only make HTTPS requests, and posts JSON to a Service Bus queue. A worker uses the SDK, over AMQP.
      What does the worker need in order to receive those messages?
    options:
      - wrong: The WebSockets transport
        why: That lets AMQP pass through a firewall. It does not depend on how a message was sent.
      - right: Nothing more than its normal receiver
        why: A queue works with both protocols. The body arrives unchanged, and custom headers become properties.
      - wrong: A second queue that the first one forwards to
        why: There is nothing to convert. One queue serves both protocols.
      - wrong: A namespace on the Premium tier
        why: Every tier supports both protocols.

  - id: java-app-needs-jms
    exams: [az-204]
    traps: [20]
    rules: [SB-NET-2, SB-TIER-3]
    sources: [/azure/service-bus-messaging/service-bus-premium-messaging]
    prompt: |-
      A Java application uses the Java Message Service (JMS) 2.0 API.

      You need to move the application to Azure, and keep that API.

      Which service should you use?
    options:
      - {right: Service Bus Premium, why: "It supports JMS 2.0, over AMQP."}
      - {wrong: Service Bus Standard, why: "It supports only a part of JMS 1.1, for queues."}
      - {wrong: Service Bus Basic, why: JMS 2.0 needs the Premium tier. Basic also has no topics.}
      - {wrong: Azure Queue Storage, why: "It has only a REST API, and no topics."}

- term: queue
  topics: [load-leveling]
  prose: [queue]
  names: [message queue, queuing, enqueue, dequeue]
  see: [message, topic, Service Bus, Storage queue]
  rules: [SB-RECV-1, CH-PAT-1, SB-NAME-2, SQ-NAME-1, SQ-NAME-2, SB-TIER-8, SQ-CAP-2]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      A place where messages wait until a program takes them. The sender and the receiver do not need to run at the same
      time. Each message goes to one receiver at a time.

- term: message
  topics: [payloads]
  prose: [message]
  names: [ServiceBusMessage, ServiceBusReceivedMessage, QueueMessage, BrokeredMessage]
  see: [body, message size, event]
  rules: [SB-MSG-1, SQ-SIZE-6, CH-EVT-1]
  source: /azure/service-bus-messaging/service-bus-messages-payloads
  definition:
    en: Data that one program sends to another, usually to ask for some work, such as "ship this order".

- term: producer
  topics: [load-leveling]
  prose: [producer, sender]
  names: [sender, publisher, send, ServiceBusSender, CreateSender, SendMessageAsync, get_queue_sender, send_messages]
  see: [consumer, batch]
  rules: [SB-SEND-1, SQ-PUT-1]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      A program that sends messages. It is also called a sender. When a send succeeds, the message is stored. It may not
      be processed yet.

- term: consumer
  topics: [load-leveling]
  prose: [consumer, receiver]
  names: [receiver, worker, receive, ServiceBusReceiver, CreateReceiver, ReceiveMessageAsync, get_queue_receiver,
    receive_messages]
  see: [producer, competing consumers, receive mode]
  rules: [SB-RECV-1, SB-LIM-4, CH-CMP-20]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: A program that receives messages and processes them. It is also called a receiver, or a worker.

- term: broker
  topics: [load-leveling]
  prose: [broker]
  names: [message broker]
  see: [Service Bus, queue]
  rules: [SB-SEND-1]
  source: /azure/service-bus-messaging/service-bus-messaging-overview
  definition:
    en: >-
      The service between the producers and the consumers. It stores each message, and gives it to a consumer that asks
      for one.

- term: backlog
  topics: [load-leveling, large-backlog]
  prose: [backlog]
  names: [queue length, queue depth, active messages]
  see: [queue size, load leveling, approximate message count]
  rules: [CH-PAT-1, SB-CFG-9]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      The messages that wait in a queue. The backlog grows while messages arrive faster than the consumers process them.

- term: load leveling
  topics: [load-leveling]
  prose: [load leveling, load levelling]
  names: [queue-based load leveling, temporal decoupling, decoupling, loose coupling]
  see: [backlog, competing consumers]
  rules: [CH-PAT-1, SB-RECV-1, SB-CMP-3]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      A queue stores the messages of a busy time, and the consumers process them later. So you size the consumers for
      the average load, not for the peak. The cost is that messages wait. Both services do this.

- term: competing consumers
  topics: [load-leveling]
  prose: [competing consumer]
  names: [load balancing, competing receivers]
  see: [consumer, subscription, FIFO]
  rules: [CH-PAT-2, SB-RECV-1]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      Several consumers receive from one queue, and each message goes to only one of them. More consumers give more
      speed, not more copies. Messages can then finish in any order.

- term: polling
  topics: [long-polling]
  prose: [poll]
  names: [poll, short polling]
  see: [long polling, host.json]
  rules: [SQ-GET-2, CH-CMP-3, CH-COST-1]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A consumer asks for messages again and again, and sleeps when there are none. A long sleep delays messages. A
      short sleep makes many empty requests, and each one is billed.

- term: long polling
  topics: [long-polling]
  prose: [long polling, long poll]
  names: [maxWaitTime, max_wait_time]
  see: [polling, peek-lock]
  rules: [SB-RECV-5, SB-RECV-6, SQ-GET-2, CH-TRAP-2]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A receive on an empty queue waits, and returns as soon as a message arrives. Long polling only makes the call
      wait. It does not decide whether the message stays in the queue.

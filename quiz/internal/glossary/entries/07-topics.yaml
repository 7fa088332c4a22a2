- term: topic
  topics: [topics]
  prose: [topic]
  names: [Service Bus topic, get_topic_sender]
  see: [subscription, publish/subscribe, queue]
  rules: [SB-TOP-1, SB-SEND-1, SB-TIER-2, SB-LIM-3, CH-CMP-13]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      An entity that copies each message to its subscriptions. You send to a topic as you send to a queue, but you
      receive from a subscription. Use a topic when several applications each need the message.

- term: subscription
  topics: [topics]
  prose: [subscription]
  except: [Azure subscription]
  names: [topic subscription, subscriber, get_subscription_receiver]
  see: [topic, rule, competing consumers]
  rules: [SB-TOP-1, SB-TOP-6, SB-RECV-1, SB-DLQ-1, SB-LIM-3]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      A queue that belongs to a topic, with its own copies of the topic's messages. It gets only messages that are sent
      after it is created. It is not an Azure subscription, which is the account that pays for your resources.

- term: publish/subscribe
  topics: [topics]
  prose: [publish/subscribe, pub/sub]
  names: [publish and subscribe, fan-out, one-to-many]
  see: [topic, subscription, Event Grid]
  rules: [SB-TOP-1, CH-CMP-13, CH-PICK-12]
  source: /azure/service-bus-messaging/service-bus-queues-topics-subscriptions
  definition:
    en: >-
      A sender sends a message once, and every interested application gets its own copy. The sender does not know who
      they are. In a queue, only one consumer gets each message.

- term: autoforwarding
  topics: [autoforwarding]
  prose: [auto-forward]
  names: [forwarding, forward, ForwardTo, ForwardDeadLetteredMessagesTo, MaxTransferHopCountExceeded, chaining, hop]
  see: [subscription, send-via]
  rules: [SB-FWD-1, SB-FWD-2, SB-FWD-3, SB-FWD-4, SB-FWD-5, SB-TIER-2, CH-CMP-12]
  source: /azure/service-bus-messaging/service-bus-auto-forwarding
  definition:
    en: >-
      The broker moves each message of a queue or subscription to another queue or topic in the same namespace. You
      cannot receive from the source. If the destination is full or disabled, the source dead-letters the message.

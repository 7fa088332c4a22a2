version: 1
topic: autoforwarding
exams: [az-204]
sources: [/azure/service-bus-messaging/service-bus-auto-forwarding]
questions:
  - id: three-topics-one-inbox
    rules: [SB-FWD-1, SB-FWD-2, SB-CFG-10]
    prompt: |-
      A namespace has the topics `orders`, `returns` and `reviews`, each with several subscriptions.

      You need to give an audit service a copy of every message through one receiver, without writing code that moves
      messages.

      What should you create?
    options:
      - wrong: Autoforwarding from each topic directly to one queue
        why: Queues and subscriptions can forward. A topic can only be the destination.
      - right: A new subscription on each topic, forwarding to one queue
        why: Each subscription gets its own copy, and the broker moves the copies to the queue.
      - wrong: One new subscription that is attached to all three of the topics
        why: A subscription belongs to exactly one topic.
      - wrong: Forwarding on an existing subscription of each topic, to one queue
        why: Forwarding moves messages. The receivers of those subscriptions would get nothing.

  - id: chain-of-seven-queues
    rules: [SB-FWD-3, SB-DLQ-8]
    sources: [/azure/service-bus-messaging/service-bus-auto-forwarding, /azure/service-bus-messaging/service-bus-dead-letter-queues]
    prompt: >-
      Seven queues, `q1` to `q7`, form a chain in which each forwards to the next. A worker reads `q7`. You send one
      message to `q1`. What happens?
    scenario:
      queues:
        q1: {forwardTo: q2}
        q2: {forwardTo: q3}
        q3: {forwardTo: q4}
        q4: {forwardTo: q5}
        q5: {forwardTo: q6}
        q6: {forwardTo: q7}
        q7: {}
      producers: {app: {to: q1, count: 1}}
      consumers: {worker: {from: q7}}
    options:
      - wrong: The send succeeds, and the worker gets the message.
        why: The message would be forwarded six times, and the limit is four.
        if: {runs: 1}
      - wrong: The send fails, and the message is stored nowhere.
        why: The send succeeds when `q1` has stored the message. Forwarding happens afterwards.
        if: {sendFailed: 1}
      - wrong: The send succeeds, and the message stays active in a middle queue.
        why: A message that exceeds the limit is dead-lettered. It does not stay active.
        if: {pending: 1}
      - right: The send succeeds, and the message is dead-lettered.
        why: A message can be forwarded four times (four hops). After that, it is dead-lettered as `MaxTransferHopCountExceeded`.
        if: {acknowledged: 1, deadLettered: 1, runs: 0}

  - id: forward-to-disabled-queue
    rules: [SB-FWD-4, SB-CFG-12]
    prompt: >-
      The queue `branch` forwards to the queue `central`. An operator disables `central` for an hour, and during that
      time a shop sends ten orders to `branch`. What happens to the orders?
    scenario:
      queues: {branch: {forwardTo: central}, central: {status: Disabled}}
      producers: {shop: {to: branch, count: 10}}
      until: 1h
    options:
      - wrong: They are dead-lettered at `central`.
        why: They never reach `central`, which accepts nothing while it is disabled.
        if: {entities: {central: {deadLettered: 10}}}
      - wrong: They wait in `branch`, and are forwarded later.
        why: The broker does not try to forward them again.
        if: {entities: {branch: {pending: 10}}}
      - right: They are dead-lettered at `branch`.
        why: >-
          The source queue dead-letters a message that it cannot forward. The orders stay there until you receive them
          and send them again.
        if: {entities: {branch: {deadLettered: 10}}}
      - wrong: They are rejected, and the shop gets errors.
        why: The shop sends to `branch`, which is active, so its sends succeed.
        if: {sendFailed: 10}

  - id: forwarding-ground-rules
    traps: [20]
    rules: [SB-FWD-1, SB-FWD-2, SB-TIER-2]
    prompt: You set the queue `intake` to forward to the queue `work`. Which two statements are true?
    options:
      - right: Clients can no longer receive from `intake`.
        why: The broker forwards every message, so a queue that forwards cannot have receivers.
      - wrong: A copy of each message stays in `intake`.
        why: Forwarding moves a message. For copies, use a topic.
      - wrong: The two queues can be in different namespaces.
        why: Forwarding works within one namespace. Between two namespaces, you need code that receives and sends.
      - right: Clients can still send directly to `work`.
        why: The destination is a normal queue, and can have many senders.
      - wrong: The namespace can be on the Basic tier.
        why: Autoforwarding needs Standard or Premium.

  - id: az-forward-subscription
    rules: [CLI-SB-4, SB-FWD-1, SB-CFG-10]
    sources: [/azure/service-bus-messaging/service-bus-auto-forwarding, /cli/azure/servicebus/topic/subscription]
    prompt: |-
      A namespace has the topic `sales` and the queue `audit`.

      You need to put a copy of every sale in `audit`, without writing code.

      How should you complete the command?
    language: bash
    code: |
      az servicebus topic subscription create --resource-group shop \
          --namespace-name northdepot --topic-name sales [[1]]
    scenario:
      queues: {audit: {}}
      topics: {sales: {subscriptions: {copy: {}}}}
      producers: {shop: {to: sales, count: 3}}
    goal: {entities: {audit: {pending: 3}}}
    blanks:
      - - wrong: --name audit
          why: A subscription and a queue with the same name are not connected. The copies stay in the subscription.
          set: {topics.sales.subscriptions: {audit: {}}}
        - right: --name copy --forward-to audit
          why: The subscription gets a copy of each sale, and the broker moves the copy to the queue.
          set: {topics.sales.subscriptions.copy.forwardTo: audit}
        - wrong: --name copy --forward-dead-lettered-messages-to audit
          why: That forwards only the messages that are dead-lettered.
          set: {topics.sales.subscriptions.copy.forwardDeadLetteredMessagesTo: audit}

version: 1
topic: topics
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/service-bus-queues-topics-subscriptions]
questions:
  - id: transcript-three-readers
    check: fan-out
    traps: [15]
    rules: [SB-TOP-1, SB-RECV-1]
    prompt: |-
      Three services translate, index and archive documents. Each service must receive every document.

      You need to design the messaging so that you can add a fourth service without changing the sender.

      What should you use?
    options:
      - wrong: One topic, with a subscription that the services share
        why: Receivers of one subscription compete, so each document would reach only one service.
      - right: One topic, with a subscription for each service
        why: Each subscription gets its own copy. You can add a subscription without changing the sender.
      - wrong: One queue, with a peek-lock receiver in each service
        why: Each message in a queue goes to one receiver, so each document would reach only one service.
      - wrong: One queue for each service, and a send to each queue
        why: Every service gets a copy, but you must change the sender to add a fourth.

  - id: shared-subscription-half
    check: fan-out
    traps: [15]
    rules: [SB-TOP-1, SB-RECV-1]
    prompt: |-
      A moderation service and an analytics service both receive from the subscription `all` of one topic. Each service gets
      only about half of the messages.

      You need to deliver every message to both services.

      What should you do?
    scenario:
      servicebus: {latency: 0}
      topics: {posts: {subscriptions: {all: {}}}}
      producers: {app: {to: posts, count: 10}}
      consumers: {moderation: {from: posts/all, work: 1s}, analytics: {from: posts/all, work: 1s}}
    goal: {runs: 20}
    options:
      - wrong: Run a second instance of each service.
        why: Four receivers would compete for the same single copy.
        set: {consumers.moderation.instances: 2, consumers.analytics.instances: 2}
      - wrong: Make both services use receive-and-delete mode.
        why: The receive mode decides when a message is deleted. The subscription still has one copy of each.
        set: {consumers.moderation.mode: receive-and-delete, consumers.analytics.mode: receive-and-delete}
      - right: Give the analytics service its own subscription.
        why: Copies are made for each subscription, not for each receiver.
        set: {topics.posts.subscriptions.analytics: {}, consumers.analytics.from: posts/analytics}
      - wrong: Let each service fetch several messages in advance.
        why: That is prefetch. Each message still goes to only one receiver.
        set: {consumers.moderation.prefetchCount: 5, consumers.analytics.prefetchCount: 5}

  - id: one-subscriber-offline
    check: fan-out
    rules: [SB-TOP-1]
    prompt: >-
      A topic has the subscriptions `search` and `audit`, with default settings. The audit service is offline for an
      hour. In that time, 50 messages are sent to the topic, and the search service completes them all. What does the
      audit service receive when it starts again?
    scenario:
      servicebus: {latency: 0}
      topics: {results: {subscriptions: {search: {}, audit: {}}}}
      producers: {model: {to: results, every: 1m, count: 50}}
      consumers: {search: {from: results/search}, audit: {from: results/audit, start: 1h}}
    options:
      - wrong: None, since search completed them
        why: Search completed its own copies only.
        if: {entities: {results/audit: {completed: 0, deadLettered: 0}}}
      - right: All 50, from its own subscription
        why: A subscription stores its copies like a queue, even when no receiver is connected.
        if: {entities: {results/audit: {completed: 50}}}
      - wrong: All 50, from its dead-letter queue
        why: The messages were never delivered, so their delivery count did not increase.
        if: {entities: {results/audit: {deadLettered: 50}}}
      - wrong: Only the latest of the 50 messages
        why: A subscription keeps every matching message, not just the last.
        if: {entities: {results/audit: {completed: 1}}}

  - id: three-receivers-one-queue
    check: queue-or-topic
    traps: [15]
    rules: [SB-RECV-1]
    prompt: >-
      Three instances of a service receive from one queue. You send 30 messages, and nothing fails. How many messages do
      the instances handle in total?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, count: 30}}
      consumers: {worker: {from: jobs, instances: 3, work: 1s}}
    options:
      - right: 30, divided among the three instances
        why: Receivers of a queue compete. Each message goes to one of them.
        if: {runs: 30, lastRunEnd: 10s}
      - wrong: 90, as each instance gets every message
        why: To give each instance a copy, you need a topic with three subscriptions.
        if: {runs: 90}
      - wrong: 30, all on the first instance to connect
        why: One receiver does not own the queue. The other instances receive the next messages.
        if: {runs: 30, lastRunEnd: 30s}

  - id: copies-by-subscription
    check: queue-or-topic
    traps: [15]
    rules: [SB-TOP-1, SB-RECV-1]
    prompt: >-
      A topic has two subscriptions, and both accept every message. Four workers read the first subscription, and one
      worker reads the second. You send 10 messages, and nothing fails. How many messages do the workers handle in
      total?
    scenario:
      servicebus: {latency: 0}
      topics: {news: {subscriptions: {first: {}, second: {}}}}
      producers: {app: {to: news, count: 10}}
      consumers: {pool: {from: news/first, instances: 4, work: 1s}, single: {from: news/second, work: 1s}}
    options:
      - wrong: "10"
        why: That is what one queue would give. A topic copies each message to each subscription.
        if: {runs: 10}
      - wrong: "50"
        why: There is one copy for each subscription, not for each worker.
        if: {runs: 50}
      - wrong: "40"
        why: The four workers on the first subscription share 10 copies, and the second subscription has 10 more.
        if: {runs: 40}
      - right: "20"
        why: Each subscription gets all 10, and its workers share them.
        if: {runs: 20}

  - id: which-needs-a-topic
    check: queue-or-topic
    traps: [15]
    rules: [SB-TOP-1, SB-RECV-1]
    prompt: Which requirement needs a topic, because one queue cannot meet it?
    options:
      - right: Two services must each receive every new order.
        why: A queue gives each message to one receiver. To get its own copy, each service needs a subscription.
      - wrong: Twenty workers must share the orders between them.
        why: Several workers can share one queue. They are competing consumers.
      - wrong: Five different shops must all be able to send orders.
        why: A queue can have many senders.
      - wrong: Orders must wait safely while the receiver is offline.
        why: A queue stores messages until they are received.

  - id: late-subscription
    rules: [SB-TOP-6]
    prompt: >-
      A topic has had one subscription since Monday, which still holds 500 unread messages. On Wednesday you add a
      second subscription that accepts every message. Then 20 more messages are sent. How many does the new subscription
      hold?
    options:
      - wrong: "520"
        why: A topic does not keep old messages for new subscriptions. The 500 belong to the first subscription.
      - wrong: "260"
        why: Subscriptions do not divide messages between them.
      - wrong: "0"
        why: The subscription gets every message that is sent after it is created.
      - right: "20"
        why: Copies are made when each message arrives. A subscription gets no message that was sent before it existed.

  - id: build-a-topic
    traps: [20]
    rules: [SB-TOP-1, SB-TIER-2]
    prompt: |-
      You have an empty resource group.

      You need to send a message to a new topic, so that a receiver can get it.

      Which four steps should you do, in order?
    steps:
      - right: Create a Standard namespace
        why: Topics need Standard or Premium.
      - right: Create the topic
        why: A topic belongs to a namespace.
      - right: Create a subscription
        why: It must exist before the send, or it gets no copy.
      - right: Send the message to the topic
        why: Senders send to the topic, and receivers receive from the subscription.
      - wrong: Create a Basic namespace
        why: Basic has queues only.
      - wrong: Send the message to the subscription
        why: You cannot send directly to a subscription.

  - id: parcel-customs-subscription
    lesson: filters
    case: parcel-network
    traps: [16]
    rules: [SB-TOP-3, F-CORR-2]
    sources: [/azure/service-bus-messaging/topic-filters]
    prompt: |-
      Each scan's system property `Subject` is `scan`. Its application property `route` is `domestic` or `international`.

      You need to meet the requirement for Customs.

      Which rules should its subscription have?
    scenario:
      servicebus: {latency: 0}
      topics: {scans: {subscriptions: {customs: {}}}}
      producers:
        abroad: {to: scans, count: 3, properties: {route: international}}
        home: {to: scans, count: 7, properties: {route: domestic}}
    goal: {pending: 3}
    options:
      - wrong: "`$Default`, and a SQL filter `route = 'international'`"
        why: "`$Default` matches everything, so Customs would get every scan."
        set: {topics.scans.subscriptions.customs.rules: {$Default: {sql: 1=1}, abroad: {sql: "route = 'international'"}}}
      - right: Only a correlation filter on `route` = `international`
        why: One equality test is enough, and no other rule selects the domestic scans.
        set: {topics.scans.subscriptions.customs.rules: {abroad: {correlation: {properties: {route: international}}}}}
      - wrong: Only a correlation filter on `Subject` = `international`
        why: The value is in the application property `route`, so this matches nothing.
        set: {topics.scans.subscriptions.customs.rules: {abroad: {correlation: {subject: international}}}}
      - wrong: Only a correlation filter on `route` = `International`
        why: The comparison of values is case-sensitive.
        set: {topics.scans.subscriptions.customs.rules: {abroad: {correlation: {properties: {route: International}}}}}

  - id: az-namespace-for-topic
    traps: [20]
    rules: [CLI-SB-1, SB-TIER-2]
    sources: [/azure/service-bus-messaging/service-bus-tutorial-topics-subscriptions-cli]
    prompt: |-
      Three services must each receive every sale. Messages are small, and there are few of them.

      You need to create the namespace and the entity that the shop sends to, at the lowest cost.

      How should you complete the commands?
    language: bash
    code: |
      az servicebus namespace create --resource-group shop \
          --name northdepot --sku [[1]]
      az servicebus [[2]] create --resource-group shop \
          --namespace-name northdepot --name sales
    blanks:
      - - {wrong: Basic, why: The Basic tier has no topics.}
        - {right: Standard, why: This is the lowest tier that has topics.}
        - {wrong: Premium, why: "It has topics, but it costs more, and nothing here needs it."}
      - - {wrong: queue, why: A queue gives each message to only one receiver.}
        - {wrong: topic subscription, why: A subscription belongs to a topic. You cannot send to it directly.}
        - {right: topic, why: The shop sends to the topic. Each service then gets a subscription with its own copies.}

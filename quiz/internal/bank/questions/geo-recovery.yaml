version: 1
topic: geo-recovery
exams: [az-204]
sources: [/azure/service-bus-messaging/service-bus-geo-dr, /azure/service-bus-messaging/service-bus-geo-replication]
questions:
  - id: alias-after-failover
    traps: [21]
    rules: [SB-GEO-1, SB-GEO-2]
    prompt: >-
      Two Premium namespaces are paired for Geo-disaster recovery. The queue `orders` has held 500 messages for an hour
      when the primary region is lost. You fail over, and a worker connects through the alias. What does it find?
    scenario:
      servicebus: {tier: premium, geo: {mode: disaster-recovery}}
      queues: {orders: {}}
      producers: {shop: {to: orders, count: 500}}
      consumers: {worker: {from: orders, start: 61m}}
      faults: [{failover: servicebus, at: 1h}]
      until: 70m
    options:
      - wrong: The queue, with all of the messages
        why: That needs Geo-Replication, which is a different feature.
        if: {completed: 500}
      - right: The queue, with none of the messages
        why: This feature copies entities and their settings. The messages stay in the old primary.
        if: {runs: 0, deadLettered: 0, lost: 500}
      - wrong: The queue, with all but the newest messages
        why: No messages are copied, not even the old ones.
        if: {completed: ["> 0", "< 500"]}
      - wrong: The queue, with the messages dead-lettered
        why: No messages are copied to the secondary, not even to its dead-letter queue.
        if: {deadLettered: 500}

  - id: parcel-region-lost
    case: parcel-network
    traps: [21]
    rules: [SB-GEO-1, SB-GEO-4, SB-GEO-5, SB-GEO-6]
    prompt: |-
      The namespace is Premium.

      You need to meet the requirement about the loss of the region.

      What should you use?
    scenario:
      servicebus: {tier: premium}
      topics: {scans: {subscriptions: {tracking: {}}}}
      producers: {scanner: {to: scans, every: 1s, count: 60}}
      consumers: {tracking: {from: scans/tracking, start: 2m}}
      faults: [{failover: servicebus, at: 59.5s}]
    goal: {lost: 0, completed: 60}
    options:
      - right: Geo-Replication, in synchronous mode
        why: A send is acknowledged only when both regions have the message. This makes each send slower.
        set: {servicebus.geo: {mode: synchronous, latency: 60ms}}
      - wrong: Geo-Replication, in asynchronous mode
        why: A send is acknowledged before it is copied, so the latest scans can be lost.
        set: {servicebus.geo: {mode: asynchronous, lag: 5s}}
      - wrong: Geo-disaster recovery, with an alias
        why: That copies the topic and its subscriptions, but no scans.
        set: {servicebus.geo: {mode: disaster-recovery}}

  - id: forced-promotion-effects
    rules: [SB-GEO-5, SB-GEO-6, SB-GEO-3]
    prompt: >-
      A busy namespace uses asynchronous Geo-Replication, and its secondary is 20 seconds behind. The primary region
      fails, and you force a promotion. Which two things should you expect?
    options:
      - wrong: Queues have to be created again.
        why: Entities and their settings are replicated along with the messages.
      - right: Some completed messages are delivered again.
        why: The completions of the last 20 seconds were not copied, so the secondary still has those messages.
      - wrong: Clients need a new host name.
        why: The namespace has one host name, which points to whichever region is primary.
      - wrong: The promotion waits until the secondary has all the data.
        why: A planned promotion does that. A forced one does not wait.
      - right: Some acknowledged messages are missing.
        why: The sends of the last 20 seconds had not been copied.

  - id: who-starts-the-failover
    traps: [21]
    rules: [SB-GEO-2, SB-GEO-7]
    prompt: >-
      Clients connect through the alias of a Geo-disaster recovery pairing. The primary region fails at night. What
      moves the clients to the secondary?
    options:
      - wrong: A failover that Azure starts after health checks
        why: You must decide, because a failover does not move the messages, and it ends the pairing.
      - wrong: The SDK, after all of its retries fail
        why: The SDK knows only the alias, and always connects to the namespace that the alias points to.
      - right: A failover that you or your script starts
        why: Azure never starts this failover automatically. After you start it, the alias points to the secondary.
      - wrong: The alias, which shares calls between regions
        why: The alias points to one namespace at a time.

  - id: storage-secondary-is-read-only
    lesson: storage-queues
    rules: [SQ-RED-1, SQ-RED-2, SQ-RED-3]
    sources: [/azure/storage/common/storage-redundancy]
    prompt: >-
      A storage account keeps a copy of its data in a secondary region, with read access enabled. The primary region is
      unavailable, and there has been no failover. What can a worker do with a queue at the secondary endpoint?
    options:
      - wrong: Receive messages, but not delete them
        why: A receive hides the message and increases its dequeue count, so it is a write operation.
      - wrong: Add messages, but not receive them
        why: The secondary accepts no writes until a failover.
      - wrong: Receive and delete messages as usual
        why: Both change the queue, so both need the primary.
      - right: Peek at messages, but not receive them
        why: >-
          This option is called RA-GRS. The secondary is read-only, and peeking changes nothing. The newest messages may
          not be there yet.

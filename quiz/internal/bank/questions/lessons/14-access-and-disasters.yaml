version: 1
questions:
  - id: billing-reads-one-subscription
    topic: access-control
    exams: [az-204, ai-200]
    rules: [SB-RBAC-1, SB-RBAC-2, SB-RBAC-3, SB-SAS-1]
    sources: [/azure/service-bus-messaging/service-bus-managed-service-identity]
    prompt: |-
      The topic `sales` has the subscriptions `billing` and `audit`. An app runs in Azure with a managed identity.

      You need to let it receive from `billing`, but not from `audit`.

      What should you give it?
    scenario:
      topics: {sales: {subscriptions: {billing: {}, audit: {}}}}
      producers: {shop: {to: sales, count: 1}}
      consumers: {billing: {from: sales/billing}, audit: {from: sales/audit}}
      until: 10s
    goal: {entities: {sales/billing: {completed: 1}, sales/audit: {completed: 0}}}
    options:
      - wrong: The role Azure Service Bus Data Receiver, on `sales`
        why: A role on a topic covers all its subscriptions, `audit` too.
        set:
          consumers.billing.access: [{role: Azure Service Bus Data Receiver, scope: sales}]
          consumers.audit.access: [{role: Azure Service Bus Data Receiver, scope: sales}]
      - wrong: The key of a shared access policy on `sales`, with Listen
        why: That key opens every subscription of the topic. A subscription cannot have a policy of its own.
        set:
          consumers.billing.access: [{sas: Listen, scope: sales}]
          consumers.audit.access: [{sas: Listen, scope: sales}]
      - right: The role Azure Service Bus Data Receiver, on `billing`
        why: A role can have one subscription as its scope, and the app stores no secret.
        set:
          consumers.billing.access: [{role: Azure Service Bus Data Receiver, scope: sales/billing}]
          consumers.audit.access: [{role: Azure Service Bus Data Receiver, scope: sales/billing}]
      - wrong: The role Contributor, on the namespace
        why: Contributor manages the namespace. An app that signs in with it cannot send or receive.
        set:
          consumers.billing.access: [{role: Contributor}]
          consumers.audit.access: [{role: Contributor}]

  - id: backlog-survives-fast-sends
    topic: geo-recovery
    exams: [az-204]
    traps: [21]
    rules: [SB-GEO-1, SB-GEO-3, SB-GEO-4, SB-GEO-5]
    sources: [/azure/service-bus-messaging/service-bus-geo-replication]
    prompt: |-
      A Premium namespace often holds an hour of orders.

      You need to keep that backlog if the region is lost. Losing the last few seconds of orders is acceptable, but a send
      must not wait for a second region.

      What should you use?
    scenario:
      servicebus: {tier: premium, latency: 10ms}
      queues: {orders: {}, timed: {}}
      producers:
        shop: {to: orders, every: 1m, count: 60}
        timer: {to: timed, every: 1m, count: 10}
      consumers:
        worker: {from: orders, start: 61m}
        timer-reader: {from: timed}
      faults: [{failover: servicebus, at: 1h}]
      until: 70m
    goal: {entities: {orders: {completed: 60}, timed: {latencyMax: "< 50ms"}}}
    options:
      - wrong: Geo-disaster recovery, with an alias for the clients
        why: It copies the entities and their settings, and no messages.
        set: {servicebus.geo: {mode: disaster-recovery}}
      - right: Geo-Replication, in asynchronous mode
        why: The send returns first, and the message is copied a little later. Only the newest orders can be lost.
        set: {servicebus.geo: {mode: asynchronous}}
      - wrong: Geo-Replication, in synchronous mode
        why: It loses nothing, but each send waits until both regions have the message.
        set: {servicebus.geo: {mode: synchronous, latency: 100ms}}

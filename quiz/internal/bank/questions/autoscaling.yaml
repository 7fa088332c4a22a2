version: 1
topic: autoscaling
exams: [az-204, ai-200]
sources: [/azure/azure-functions/functions-target-based-scaling]
questions:
  - id: instances-for-a-backlog
    rules: [FN-SCALE-1, FN-SCALE-2]
    prompt: >-
      A function app on the Consumption plan has a Service Bus trigger, and `maxConcurrentCalls` is 16. Its queue holds 64
      messages, and each takes several minutes. How many instances does target-based scaling aim for?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, count: 64}}
      consumers: {worker: {from: jobs, host: functions, maxConcurrentCalls: 16, work: 4m, scale: {max: 100}}}
    options:
      - wrong: "1"
        why: One instance takes only 16 messages at a time.
        if: {peakInstances: 1}
      - right: "4"
        why: It divides the length of the queue by the target, which is `maxConcurrentCalls`. 64 ÷ 16 is 4.
        if: {peakInstances: 4}
      - wrong: "16"
        why: 16 is the target for one instance, not the number of instances.
        if: {peakInstances: 16}
      - wrong: "64"
        why: That needs a target of one message for each instance.
        if: {peakInstances: 64}

  - id: scale-out-sooner
    rules: [FN-SCALE-1, FN-SCALE-2]
    prompt: |-
      A function app on the Consumption plan has a Service Bus trigger. Its queue often holds 16 messages that each need
      much CPU time. The app stays on one instance, which runs all 16 at once.

      You need to spread these messages over more instances.

      What should you do?
    scenario:
      servicebus: {latency: 0}
      queues: {jobs: {}}
      producers: {app: {to: jobs, count: 16}}
      consumers: {worker: {from: jobs, host: functions, maxConcurrentCalls: 16, work: 2m, scale: {max: 100}}}
    goal: {peakInstances: "> 1"}
    options:
      - wrong: Increase `maxConcurrentCalls` to 32.
        why: That raises the target, so one instance is enough for even more messages.
        set: {consumers.worker.maxConcurrentCalls: 32}
      - wrong: Increase the app's scale-out limit to 200.
        why: The limit is not reached. 16 messages with a target of 16 ask for one instance.
        set: {consumers.worker.scale.max: 200}
      - wrong: Increase `prefetchCount` to 100.
        why: Prefetch is not a part of the target.
        set: {consumers.worker.prefetchCount: 100}
      - right: Decrease `maxConcurrentCalls` to 2.
        why: It is also the target for each instance. 16 messages then ask for eight instances.
        set: {consumers.worker.maxConcurrentCalls: 2}

  - id: delayed-messages-scale-out
    exams: [az-204]
    traps: [24]
    rules: [FN-SCALE-1, FN-SCALE-2, FN-SCALE-3, SQ-CNT-2]
    prompt: >-
      A function app on the Consumption plan has a Storage queue trigger, and `batchSize` is 16. Its queue has 5 visible
      messages, and 160 that stay hidden for an hour. How many instances does target-based scaling aim for now?
    scenario:
      storage: {latency: 0}
      queues: {jobs: {service: storage}}
      producers:
        later: {to: jobs, count: 160, delay: 1h, encoding: base64}
        now: {to: jobs, count: 5, encoding: base64}
      consumers: {worker: {from: jobs, host: functions, scale: {max: 100}}}
      until: 50m
    options:
      - right: Several, because the hidden messages count too
        why: While any message is visible, the length includes the hidden ones, although nobody can receive them.
        if: {peakInstances: "> 1"}
      - wrong: One, because only the visible messages are counted
        why: A Storage queue has one count for all its messages, visible or hidden.
        if: {peakInstances: 1}
      - wrong: None, until the hidden messages become visible
        why: The length counts as 0 only if no message at all is visible.
        if: {peakInstances: 0}

  - id: dedicated-plan-and-backlog
    exams: [az-204]
    rules: [FN-SCALE-1]
    sources: [/azure/azure-functions/functions-scale, /azure/azure-functions/event-driven-scaling]
    prompt: >-
      A function with a queue trigger must get more instances when its queue grows, with no scaling rule of your own.
      Which two plans do that?
    options:
      - right: Consumption
        why: The platform watches the trigger's queue, and adds instances.
      - right: Functions Premium (Elastic Premium)
        why: It scales on events as Consumption does, and keeps some instances ready.
      - wrong: Dedicated (App Service), Basic tier
        why: A Dedicated plan does not scale on a trigger's events. You set its number of instances.
      - wrong: Dedicated (App Service), Standard tier
        why: A Dedicated plan does not scale on a trigger's events. It needs a rule that you write.

- term: time to live
  topics: [time-to-live]
  prose: [time to live, TTL]
  names: [expiry, expiration, message expiration, expire, ExpiresAt, DefaultMessageTimeToLive,
    DeadLetteringOnMessageExpiration, TTLExpiredException]
  see: [dead-letter queue, scheduled message, auto-delete on idle]
  rules: [SB-TTL-1, SB-TTL-2, SB-TTL-3, SB-CFG-3, SB-CFG-4, SQ-TTL-1, SQ-TTL-2, SQ-TTL-4]
  source: /azure/service-bus-messaging/message-expiration
  definition:
    en: >-
      How long a message may stay in a queue. After that time the message expires, and the service does not deliver it.

- term: scheduled message
  topics: [scheduled-delivery]
  prose: [scheduled message, scheduled delivery, ScheduledEnqueueTime]
  names: [schedule, delay, delayed delivery, ScheduleMessageAsync, CancelScheduledMessageAsync, schedule_messages,
    scheduled_enqueue_time_utc]
  see: [deferral, sequence number, time to live]
  rules: [SB-SCH-1, SB-SCH-2, SB-SCH-3, SB-TIER-1, SQ-VIS-2]
  source: /azure/service-bus-messaging/message-sequencing
  definition:
    en: >-
      A message that is sent now, but that nobody can receive until a time that the sender sets. At that time it becomes
      available by itself.

- term: deferral
  topics: [deferral]
  prose: [deferral, defer]
  names: [deferred message, message deferral, DeferMessageAsync, ReceiveDeferredMessageAsync, defer_message,
    receive_deferred_messages]
  see: [scheduled message, sequence number, settle]
  rules: [SB-DEF-1, SB-DEF-2, SB-LOCK-5]
  source: /azure/service-bus-messaging/message-deferral
  definition:
    en: >-
      A receiver defers a message that it cannot process yet. The message stays in the queue, but ordinary receives skip
      it. It never returns by itself: you must ask for it by its sequence number.

- term: auto-delete on idle
  topics: [time-to-live]
  prose: [auto-delete on idle]
  names: [auto-delete, temporary queue]
  see: [time to live, entity]
  rules: [SB-TTL-7, SB-CFG-9, SQ-QUEUE-5]
  source: /azure/service-bus-messaging/message-expiration
  definition:
    en: >-
      A setting that deletes a whole queue, topic or subscription when nobody has used it for a time. Its messages are
      deleted with it.

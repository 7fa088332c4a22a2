- term: FIFO
  topics: [fifo]
  prose: [FIFO, first in first out]
  names: [first-in-first-out, order, ordering, message order, ordered delivery]
  see: [session, competing consumers]
  rules: [SB-ORD-3, SB-ORD-4, SQ-ORD-1, CH-CMP-1]
  source: /azure/service-bus-messaging/message-sessions
  definition:
    en: >-
      First in, first out: messages are processed in the order in which they were sent. A queue alone does not guarantee
      this. With several consumers, or after a redelivery, a later message can finish first.

- term: session
  topics: [fifo, session-state]
  prose: [session, session id]
  names: [message session, RequiresSession, enable-session, ServiceBusSessionReceiver, ServiceBusSessionProcessor,
    MaxConcurrentSessions, group-id]
  see: [FIFO, session lock, session state, multiplexing]
  rules: [SB-SESS-1, SB-SESS-2, SB-SESS-3, SB-SESS-4, SB-SESS-6, SB-CFG-5, SB-LIM-7, SB-TIER-2, SB-PROC-8, CH-CMP-12]
  source: /azure/service-bus-messaging/message-sessions
  definition:
    en: >-
      All the messages that have the same `SessionId`, such as those of one customer. One receiver at a time holds a
      session, and gets its messages in order. Different sessions are processed in parallel, with no order between them.

- term: session lock
  topics: [fifo]
  prose: [session lock]
  names: [accept, accept a session, AcceptSessionAsync, AcceptNextSessionAsync, NEXT_AVAILABLE_SESSION, SessionLockLost,
    SessionCannotBeLocked]
  see: [session, lock duration]
  rules: [SB-SESS-4, SB-SESS-5, SB-SESS-7, SB-ERR-4, SB-ERR-5]
  source: /azure/service-bus-messaging/message-sessions
  definition:
    en: >-
      When a receiver accepts a session, it gets one lock on all the session's messages, also those that arrive later.
      The session is free again when the receiver closes or the lock expires.

- term: session state
  topics: [session-state]
  prose: [session state]
  names: [SetSessionStateAsync, GetSessionStateAsync, set_state, get_state]
  see: [session, update message]
  rules: [SB-SESS-10, SB-SESS-11, CH-CMP-11]
  source: /azure/service-bus-messaging/message-sessions
  definition:
    en: >-
      Data that the receiver of a session saves in the broker, such as the last step that it finished. After a crash,
      the next receiver reads it and continues. It stays until a receiver clears it.

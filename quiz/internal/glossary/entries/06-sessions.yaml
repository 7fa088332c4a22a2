- term: FIFO
  topics: [fifo]
  prose: [FIFO, first in first out]
  names: [first-in-first-out, order, ordering, message order, ordered delivery]
  see: [session, competing consumers]
  rules: [SB-ORD-3, SB-ORD-4, SQ-ORD-1, CH-CMP-1, SB-SESS-6]
  source: /azure/service-bus-messaging/message-sessions
  definition:
    en: >-
      First in, first out: messages are processed in the order in which they were sent. A queue alone does not guarantee
      this. With several consumers, or after a redelivery, a later message can finish first.
    th: >-
      first in, first out หรือเข้าก่อนออกก่อน คือ message ถูกประมวลผลตามลำดับที่ส่ง ลำพัง queue ไม่รับประกันเรื่องนี้
      ถ้ามี consumer หลายตัว หรือเกิด redelivery ขึ้น message ที่มาทีหลังอาจเสร็จก่อน
  serviceBus:
    en: Guaranteed only with sessions, and only inside one session.
    th: รับประกันเฉพาะเมื่อใช้ session และเฉพาะภายใน session เดียวกัน
  storageQueue:
    en: Usually in order, but never guaranteed.
    th: ปกติจะเรียงตามลำดับ แต่ไม่รับประกัน

- term: session
  topics: [fifo, session-state]
  prose: [session, session id]
  names: [message session, enable-session, group-id]
  code: [SessionId, RequiresSession, ServiceBusSessionReceiver, ServiceBusSessionProcessor, MaxConcurrentSessions,
    MaxConcurrentCallsPerSession, SessionIdleTimeout]
  see: [FIFO, session lock, session state, multiplexing]
  rules: [SB-SESS-1, SB-SESS-2, SB-SESS-3, SB-SESS-4, SB-SESS-6, SB-CFG-5, SB-LIM-7, SB-TIER-2, SB-PROC-8, CH-CMP-12]
  source: /azure/service-bus-messaging/message-sessions
  definition:
    en: >-
      All the messages that have the same `SessionId`, such as those of one customer. One receiver at a time holds a
      session, and gets its messages in order. Different sessions are processed in parallel, with no order between them.
    th: >-
      message ทั้งหมดที่มี `SessionId` เดียวกัน เช่น ของลูกค้ารายเดียวกัน session หนึ่งมี receiver ถือได้ทีละราย
      และจะได้รับ message ตามลำดับ ส่วน session ที่ต่างกันทำงานขนานกันได้ โดยไม่มีลำดับระหว่างกัน
  serviceBus:
    en: >-
      Standard and Premium. Off by default: set `RequiresSession` when you create the queue or subscription. Every
      message then needs a `SessionId`. The .NET session processor holds up to 8 sessions by default.
    th: >-
      มีใน Standard และ Premium ปิดอยู่โดย default ต้องตั้ง `RequiresSession` ตอนสร้าง queue หรือ subscription แล้วทุก
      message ต้องมี `SessionId` ส่วน session processor ของ .NET ถือได้พร้อมกัน 8 session โดย default
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

- term: session lock
  topics: [fifo]
  prose: [session lock]
  names: [accept, accept a session]
  code: [AcceptSessionAsync, AcceptNextSessionAsync, NEXT_AVAILABLE_SESSION, SessionLockLost, SessionCannotBeLocked]
  see: [session, lock duration]
  rules: [SB-SESS-4, SB-SESS-5, SB-SESS-7, SB-ERR-4, SB-ERR-5, CH-CMP-12]
  source: /azure/service-bus-messaging/message-sessions
  definition:
    en: >-
      When a receiver accepts a session, it gets one lock on all the session's messages, also those that arrive later.
      The session is free again when the receiver closes or the lock expires.
    th: >-
      receiver ที่ accept session จะได้ lock เดียวที่ครอบคลุมทุก message ของ session นั้น รวมถึงที่จะมาทีหลัง session
      จะว่างอีกครั้งเมื่อปิด receiver หรือ lock หมดอายุ
  serviceBus:
    en: >-
      It lasts for `LockDuration`, and can be renewed. After it expires, calls fail with `SessionLockLost`. Accepting a
      session that another receiver holds fails with `SessionCannotBeLocked`.
    th: >-
      อยู่ได้นานเท่า `LockDuration` และ renew ได้ ถ้าเรียกใช้หลังหมดอายุจะได้ `SessionLockLost` ถ้า accept session ที่
      receiver อื่นถืออยู่จะได้ `SessionCannotBeLocked`
  storageQueue:
    en: No sessions.
    th: ไม่มี session

- term: session state
  topics: [session-state]
  prose: [session state]
  code: [SetSessionStateAsync, GetSessionStateAsync, set_state, get_state]
  see: [session, update message]
  rules: [SB-SESS-10, SB-SESS-11, CH-CMP-11]
  source: /azure/service-bus-messaging/message-sessions
  definition:
    en: >-
      Data that the receiver of a session saves in the broker, such as the last step that it finished. After a crash,
      the next receiver reads it and continues. It stays until a receiver clears it.
    th: >-
      ข้อมูลที่ receiver ของ session ฝากไว้กับ broker เช่น ขั้นตอนล่าสุดที่ทำเสร็จ ถ้าเกิด crash ขึ้น receiver
      รายถัดไปจะอ่านค่านี้แล้วทำต่อได้ ข้อมูลจะอยู่จนกว่า receiver จะล้างค่า
  serviceBus:
    en: >-
      As large as one message: 256 KB on Standard, and 100 MB on Premium.
    th: ใหญ่ได้เท่า message หนึ่งรายการ คือ 256 KB บน Standard และ 100 MB บน Premium
  storageQueue:
    en: No sessions. To save progress, update the message.
    th: ไม่มี session ถ้าจะบันทึกความคืบหน้าให้ update message

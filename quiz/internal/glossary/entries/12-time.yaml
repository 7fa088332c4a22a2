- term: time to live
  topics: [time-to-live]
  prose: [time to live, TTL]
  names: [dead-lettering on message expiration, enable-dead-lettering-on-message-expiration, expiry, expiration,
    message expiration, expire]
  code: [ExpiresAt, DefaultMessageTimeToLive, DeadLetteringOnMessageExpiration, TTLExpiredException]
  see: [dead-letter queue, scheduled message, auto-delete on idle]
  rules: [SB-TTL-1, SB-TTL-2, SB-TTL-3, SB-CFG-3, SB-CFG-4, SQ-TTL-1, SQ-TTL-2, SQ-TTL-4]
  source: /azure/service-bus-messaging/message-expiration
  definition:
    en: >-
      The time to live (TTL) is how long a message may stay in a queue. After that time the message expires, and the
      service does not deliver it.
    th: TTL คือเวลาที่ message อยู่ใน queue ได้ เมื่อพ้นเวลานี้ message จะหมดอายุ และ service จะไม่ส่งให้ใครอีก
  serviceBus:
    en: >-
      Unlimited by default; on Basic, 14 days at most. The entity's `DefaultMessageTimeToLive` is also the maximum for
      each message. An expired message is dropped. If `DeadLetteringOnMessageExpiration` is on, it is dead-lettered with
      `TTLExpiredException` instead.
    th: >-
      default คือไม่จำกัด แต่บน Basic ได้ไม่เกิน 14 วัน ค่า `DefaultMessageTimeToLive` ของ entity เป็นเพดานของทุก
      message ด้วย ส่วน message ที่หมดอายุจะถูกทิ้ง แต่ถ้าเปิด `DeadLetteringOnMessageExpiration` จะถูก dead-letter
      ด้วยเหตุผล `TTLExpiredException` แทน
  storageQueue:
    en: >-
      7 days by default. The sender can give any longer or shorter time, or -1 for never. An expired message is deleted.
    th: >-
      default คือ 7 วัน sender จะตั้งให้ยาวหรือสั้นกว่านี้ก็ได้ หรือใช้ -1 เพื่อไม่ให้หมดอายุ message ที่หมดอายุจะถูกลบ

- term: scheduled message
  topics: [scheduled-delivery]
  prose: [scheduled message, scheduled delivery, ScheduledEnqueueTime]
  names: [schedule, delay, delayed delivery]
  code: [ScheduledEnqueueTime, ScheduleMessageAsync, CancelScheduledMessageAsync, schedule_messages,
    scheduled_enqueue_time_utc]
  see: [deferral, sequence number, time to live]
  rules: [SB-SCH-1, SB-SCH-2, SB-SCH-3, SB-TIER-1, SQ-VIS-2, SB-TTL-6, SQ-TTL-1, CH-CMP-10]
  source: /azure/service-bus-messaging/message-sequencing
  definition:
    en: >-
      A message that is sent now, but that nobody can receive until a time that the sender sets. At that time it becomes
      available by itself.
    th: message ที่ส่งตอนนี้ แต่ยังไม่มีใครรับได้ จนกว่าจะถึงเวลาที่ sender กำหนด เมื่อถึงเวลาก็จะพร้อมให้รับเอง
  serviceBus:
    en: >-
      All tiers. Set `ScheduledEnqueueTime`, or call schedule. That returns a sequence number, with which you can
      cancel. At its time, the message joins the end of the queue, and its time to live starts.
    th: >-
      มีทุก tier ให้ตั้ง `ScheduledEnqueueTime` หรือเรียก schedule ซึ่งจะคืน sequence number ไว้ใช้ยกเลิก เมื่อถึงเวลา
      message จะไปต่อท้าย queue และเริ่มนับ time to live
  storageQueue:
    en: Send with a visibility timeout of up to 7 days. The delay uses part of the time to live.
    th: ส่งโดยตั้ง visibility timeout ได้ไม่เกิน 7 วัน เวลาที่หน่วงนับรวมอยู่ใน time to live

- term: back-off
  topics: [back-off]
  prose: [back-off]
  except: [back off, backs off]
  names: [exponential back-off, delayed retry]
  see: [scheduled message, retry policy, redelivery]
  rules: [SB-LOCK-4, SB-SCH-1, SB-DUP-3, SQ-UPD-1]
  source: /azure/architecture/patterns/retry
  definition:
    en: A wait before the next attempt, which is longer after each failure. It gives a failing service time to recover.
    th: การรอก่อนลองครั้งถัดไป โดยรอนานขึ้นทุกครั้งที่ล้มเหลว เพื่อให้ service ที่มีปัญหา มีเวลาฟื้นตัว
  serviceBus:
    en: >-
      No such setting: an abandoned message is available again at once. Schedule a copy with a new `MessageId`, and
      complete the original.
    th: >-
      ไม่มีการตั้งค่านี้ message ที่ถูก abandon จะรับได้อีกทันที ให้ schedule สำเนาที่มี `MessageId` ใหม่ แล้ว complete
      ตัวเดิม
  storageQueue:
    en: Update the message with a longer visibility timeout after each failure.
    th: ให้ update message โดยตั้ง visibility timeout ให้นานขึ้น ทุกครั้งที่ล้มเหลว

- term: deferral
  topics: [deferral]
  prose: [deferral, defer]
  names: [deferred message, message deferral]
  code: [DeferMessageAsync, ReceiveDeferredMessageAsync, MessageNotFound, defer_message, receive_deferred_messages]
  see: [scheduled message, sequence number, settle]
  rules: [SB-DEF-1, SB-DEF-2, SB-LOCK-5, SQ-NET-3]
  source: /azure/service-bus-messaging/message-deferral
  definition:
    en: >-
      A receiver defers a message that it cannot process yet. The message stays in the queue, but ordinary receives skip
      it. It never returns by itself: you must ask for it by its sequence number.
    th: >-
      receiver จะ defer message ที่ยังประมวลผลตอนนี้ไม่ได้ message ยังอยู่ใน queue แต่การ receive ปกติจะข้ามไป
      และจะไม่กลับมาเอง ต้องขอรับด้วย sequence number เท่านั้น
  serviceBus:
    en: Your application must save the sequence number, or find it with a peek.
    th: application ต้องเก็บ sequence number ไว้เอง หรือใช้ peek ค้นหา
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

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
    th: >-
      การตั้งค่าให้ลบทั้ง queue, topic หรือ subscription เมื่อไม่มีใครใช้งานนานตามที่กำหนด message ข้างในจะถูกลบไปด้วย
  serviceBus:
    en: Off by default. `AutoDeleteOnIdle` is 5 minutes or more. The Basic tier does not have it.
    th: ปิดอยู่โดย default ค่า `AutoDeleteOnIdle` ต้องเป็น 5 นาทีขึ้นไป และใช้บน Basic tier ไม่ได้
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

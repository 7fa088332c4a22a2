- term: visibility timeout
  topics: [progress-tracking, storage-basics]
  prose: [visibility timeout]
  names: [visibility, invisible, lease]
  code: [TimeNextVisible, NextVisibleOn]
  see: [pop receipt, update message, lock duration]
  rules: [SQ-GET-3, SQ-VIS-1, SQ-VIS-2, SQ-VIS-6, SB-CFG-1]
  source: /rest/api/storageservices/get-messages
  definition:
    en: >-
      How long a Storage queue hides a message after a receive. A receive does not remove the message. If the consumer
      does not delete it in this time, it becomes visible, and another consumer can receive it.
    th: >-
      ระยะเวลาที่ Storage queue ซ่อน message ไว้หลัง receive การ receive ไม่ได้ลบ message ถ้า consumer ไม่ลบภายในเวลานี้
      message จะปรากฏอีกครั้ง และ consumer อื่นจะรับไปได้
  serviceBus:
    en: It has a lock instead. The lock duration is a setting of the queue.
    th: ใช้ lock แทน โดยตั้ง lock duration ที่ queue
  storageQueue:
    en: >-
      Each receive sets it: 30 seconds by default, and 7 days at most. On a send it delays the message, and is 0 by
      default.
    th: >-
      กำหนดในการ receive แต่ละครั้ง default คือ 30 วินาที สูงสุด 7 วัน ถ้าใส่ตอนส่งจะเป็นการหน่วง message ซึ่งมี default
      เป็น 0

- term: pop receipt
  topics: [progress-tracking, storage-basics]
  prose: [pop receipt]
  names: [receipt, delete]
  code: [MessageNotFound, PopReceiptMismatch, DeleteMessageAsync, delete_message]
  see: [visibility timeout, update message, lock]
  rules: [SQ-POP-1, SQ-POP-2, SQ-POP-3, SQ-POP-4, SQ-DEL-1, SB-LOCK-8, SQ-PEEK-2]
  source: /rest/api/storageservices/get-messages
  definition:
    en: >-
      A value that comes with a received Storage message. To delete or update the message, you need its id and its
      newest pop receipt. Each receive and each update gives a new one, and the old one stops working.
    th: >-
      ค่าที่ได้มาพร้อม message เมื่อ receive จาก Storage queue การลบหรือ update message ต้องใช้ id กับ pop receipt
      ล่าสุด การ receive หรือ update ทุกครั้งจะให้ค่าใหม่ และค่าเก่าจะใช้ไม่ได้อีก
  serviceBus:
    en: It has a lock token instead, which stops working when the lock expires.
    th: ใช้ lock token แทน ซึ่งจะใช้ไม่ได้เมื่อ lock หมดอายุ
  storageQueue:
    en: It still works after the visibility timeout ends, until another receive takes the message. A peek gives none.
    th: ยังใช้ได้แม้ครบ visibility timeout แล้ว จนกว่า message จะถูก receive อีกครั้ง การ peek จะไม่ได้ค่านี้

- term: update message
  topics: [progress-tracking]
  prose: [UpdateMessageAsync]
  names: [update, in-place update, progress, progress tracking]
  code: [update_message, UpdateMessageAsync, UpdateReceipt]
  see: [pop receipt, visibility timeout, session state]
  rules: [SQ-UPD-1, SQ-UPD-2, SQ-UPD-4, SQ-VIS-3, CH-PICK-2, CH-CMP-11, SQ-VIS-1, SB-LOCK-9]
  source: /rest/api/storageservices/update-message
  definition:
    en: >-
      A Storage queue operation that sets a new visibility timeout, and can replace the text of the message. A worker
      uses it to get more time, or to save its progress so that another worker can continue after a crash.
    th: >-
      operation ของ Storage queue ที่ตั้ง visibility timeout ใหม่ และเปลี่ยนข้อความของ message ได้ โดย worker
      ใช้เพื่อขอเวลาเพิ่ม หรือบันทึกความคืบหน้า ให้ worker อื่นทำต่อได้หลังเกิด crash
  serviceBus:
    en: Renew the lock for more time. Save progress in session state.
    th: ถ้าต้องการเวลาเพิ่มให้ renew lock และบันทึกความคืบหน้าไว้ใน session state
  storageQueue:
    en: >-
      The new timeout is 0 to 7 days, counted from the update. With 0, the message is visible at once. Each update
      returns a new pop receipt.
    th: >-
      timeout ใหม่ตั้งได้ 0 ถึง 7 วัน นับจากตอน update ถ้าตั้งเป็น 0 จะทำให้ message ปรากฏทันที การ update ทุกครั้งจะคืน
      pop receipt ใหม่

- term: dequeue count
  topics: [progress-tracking]
  prose: [dequeue count]
  see: [poison queue, delivery count]
  rules: [SQ-DQ-1, SQ-DQ-2, SQ-DQ-3, SB-CFG-2]
  source: /rest/api/storageservices/get-messages
  definition:
    en: How many times a Storage message has been received. Your code checks it to find a poison message.
    th: จำนวนครั้งที่ message ใน Storage queue ถูก receive โค้ดของเราใช้ค่านี้ตรวจหา poison message
  serviceBus:
    en: It is called the delivery count. Its maximum is 10 by default.
    th: เรียกว่า delivery count มีค่าสูงสุดโดย default เป็น 10
  storageQueue:
    en: >-
      `DequeueCount` is 1 on the first receive. A peek or an update does not change it. There is no maximum.
    th: >-
      `DequeueCount` เป็น 1 เมื่อ receive ครั้งแรก การ peek หรือ update ไม่ทำให้ค่าเปลี่ยน และไม่มีค่าสูงสุด

- term: poison queue
  topics: [progress-tracking, functions]
  prose: [poison queue]
  code: [maxDequeueCount]
  see: [poison message, dequeue count, dead-letter queue]
  rules: [SQ-DQ-3, FN-QSET-5, FN-Q-9, FN-SB-5]
  source: /azure/azure-functions/functions-bindings-storage-queue-trigger
  definition:
    en: >-
      An ordinary Storage queue to which a consumer moves messages that fail too often. The service does not do this.
      Your code does, or the Azure Functions trigger does.
    th: >-
      Storage queue ธรรมดาที่ consumer ใช้พัก message ที่ล้มเหลวบ่อยเกินไป ตัว service จะไม่ย้ายเอง ต้องให้โค้ดของเรา
      หรือ trigger ของ Azure Functions เป็นฝ่ายย้าย
  serviceBus:
    en: >-
      Not needed: the broker has a dead-letter queue.
    th: ไม่ต้องใช้ เพราะ broker มี dead-letter queue
  storageQueue:
    en: Azure Functions moves a message to `QUEUE-poison` after 5 failed tries by default (`maxDequeueCount`).
    th: Azure Functions จะย้าย message ไปที่ `QUEUE-poison` โดย default เมื่อล้มเหลวครบ 5 ครั้ง (`maxDequeueCount`)

- term: visibility timeout
  topics: [progress-tracking, storage-basics]
  prose: [visibility timeout]
  names: [visibility, invisible, lease, TimeNextVisible, NextVisibleOn]
  see: [pop receipt, update message, lock duration]
  rules: [SQ-GET-3, SQ-VIS-1, SQ-VIS-2, SQ-VIS-6, SB-CFG-1]
  source: /rest/api/storageservices/get-messages
  definition:
    en: >-
      How long a Storage queue hides a message after a receive. A receive does not remove the message. If the consumer
      does not delete it in this time, it becomes visible, and another consumer can receive it.

- term: pop receipt
  topics: [progress-tracking, storage-basics]
  prose: [pop receipt]
  names: [receipt, PopReceiptMismatch, DeleteMessage, DeleteMessageAsync]
  see: [visibility timeout, update message, lock]
  rules: [SQ-POP-1, SQ-POP-2, SQ-POP-3, SQ-POP-4, SQ-DEL-1]
  source: /rest/api/storageservices/get-messages
  definition:
    en: >-
      A value that comes with a received Storage message. To delete or update the message, you need its id and its
      newest pop receipt. Each receive and each update gives a new one, and the old one stops working.

- term: update message
  topics: [progress-tracking]
  prose: [UpdateMessageAsync]
  names: [update, UpdateReceipt, in-place update, progress]
  see: [pop receipt, visibility timeout, session state]
  rules: [SQ-UPD-1, SQ-UPD-2, SQ-UPD-4, SQ-VIS-3, CH-PICK-2, CH-CMP-11]
  source: /azure/service-bus-messaging/service-bus-azure-and-service-bus-queues-compared-contrasted
  definition:
    en: >-
      A Storage queue operation that sets a new visibility timeout, and can replace the text of the message. A worker
      uses it to get more time, or to save its progress so that another worker can continue after a crash.

- term: dequeue count
  topics: [progress-tracking]
  prose: [dequeue count]
  see: [poison queue, delivery count]
  rules: [SQ-DQ-1, SQ-DQ-2, SQ-DQ-3]
  source: /rest/api/storageservices/get-messages
  definition:
    en: How many times a Storage message has been received. Your code checks it to find a poison message.

- term: poison queue
  topics: [progress-tracking, functions]
  prose: [poison queue]
  names: [maxDequeueCount]
  see: [poison message, dequeue count, dead-letter queue]
  rules: [SQ-DQ-3, FN-QSET-5, FN-Q-9, FN-SB-5]
  source: /azure/azure-functions/functions-bindings-storage-queue-trigger
  definition:
    en: >-
      An ordinary Storage queue to which a consumer moves messages that fail too often. The service does not do this.
      Your code does, or the Azure Functions trigger does.

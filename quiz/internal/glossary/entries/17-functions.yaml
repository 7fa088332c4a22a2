- term: Azure Functions
  topics: [functions]
  prose: [Azure Functions, function app]
  names: [function, serverless]
  see: [trigger, binding, host.json]
  rules: [FN-Q-7, FN-SB-3, FN-SCALE-1]
  source: /azure/azure-functions/functions-triggers-bindings
  definition:
    en: >-
      A service that runs a function of yours when something happens, such as the arrival of a message. It receives the
      messages for you, and can add instances when the backlog grows.

- term: trigger
  topics: [functions]
  prose: [trigger]
  names: [queue trigger, Service Bus trigger, Storage queue trigger, IsSessionsEnabled]
  see: [binding, host.json, poison queue]
  rules: [FN-SB-1, FN-SB-3, FN-SB-4, FN-SB-5, FN-Q-7, FN-Q-8, FN-Q-9, FN-QSET-5]
  source: /azure/azure-functions/functions-triggers-bindings
  definition:
    en: >-
      What starts a function. Each function has exactly one trigger. A queue's trigger gives the message to the
      function, and removes it from the queue if the function succeeds.

- term: binding
  topics: [functions]
  prose: [binding]
  names: [output binding, input binding, ServiceBusOutput, QueueOutput]
  see: [trigger, Base64]
  rules: [FN-Q-18]
  source: /azure/azure-functions/functions-triggers-bindings
  definition:
    en: >-
      A declaration that connects a function to another service, so that you write no client code. An output binding
      sends the function's result to a queue or a topic.

- term: host.json
  topics: [functions]
  prose: [host.json]
  names: [batchSize, newBatchThreshold, maxPollingInterval]
  see: [trigger, poison queue, processor]
  rules: [FN-CFG-1, FN-QSET-1, FN-QSET-2, FN-QSET-3, FN-QSET-4, FN-QSET-5, FN-SBSET-1, FN-SB-5]
  source: /azure/azure-functions/functions-bindings-storage-queue
  definition:
    en: >-
      The file with the settings for all the functions of one function app. Its limits count for each function on each
      instance.

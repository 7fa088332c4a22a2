title: Who is refused what
about: |
  A shop sends 100 orders and a worker reads them. Each holds a shared access
  signature (SAS) or a Microsoft Entra role, which says what it may do, where,
  and for a SAS until when.

  - **sas** gives each just what it needs: Send for the shop, Listen for the
    worker.
  - **wrong-right** gives the worker Send, not Listen. Orders pile up unread.
  - **wrong-scope** gives the shop Send on another queue. Every send is refused.
  - **expired** has a token that runs out after a minute, and nobody renews it.
  - **roles** uses Data Sender and Data Receiver, with no secret to leak. This is
    the way that Microsoft recommends.
  - **storage-owner** makes the worker Owner of a Storage account. Owner manages
    the account, but through Entra ID it cannot read a message. (It can list
    the account's keys, which can.)
  - **storage-roles** gives it Storage Queue Data Message Processor instead.

  Look at the calls denied, the failed sends and what is left in the queue.
  Service Bus's .NET client tries a denied call four times before it gives up.

  Try `--variant sas --set servicebus.disableLocalAuth=true`, which turns off
  every SAS.
until: 2m
queues:
  orders: {}
  returns: {}
producers:
  shop:
    to: orders
    every: 1s
    count: 100
    access: [{sas: [Send], scope: orders}]
consumers:
  worker:
    from: orders
    work: 100ms
    access: [{sas: [Listen], scope: orders}]
expect: {offered: 100, lost: 0}
variants:
  sas:
    expect: {unauthorized: 0, completed: 100}
  wrong-right:
    set:
      consumers.worker.access: [{sas: [Send], scope: orders}]
    expect: {unauthorized: "> 0", sendFailed: 0, completed: 0, pending: 100}
  wrong-scope:
    set:
      producers.shop.access: [{sas: [Send], scope: returns}]
    expect: {unauthorized: 400, sendFailed: 100, completed: 0}
  expired:
    set:
      producers.shop.access: [{sas: [Send], scope: orders, expiresAt: 1m}]
    expect: {unauthorized: 160, sendFailed: 40, completed: 60}
  roles:
    set:
      producers.shop.access: [{role: Azure Service Bus Data Sender, scope: orders}]
      consumers.worker.access: [{role: Azure Service Bus Data Receiver, scope: orders}]
    expect: {unauthorized: 0, completed: 100}
  storage-owner:
    set:
      queues: {orders: {service: storage}}
      producers.shop.access: [{role: Storage Queue Data Message Sender, scope: orders}]
      consumers.worker.access: [{role: Owner}]
    expect: {unauthorized: "> 0", sendFailed: 0, completed: 0, pending: 100}
  storage-roles:
    set:
      queues: {orders: {service: storage}}
      producers.shop.access: [{role: Storage Queue Data Message Sender, scope: orders}]
      consumers.worker.access: [{role: Storage Queue Data Message Processor, scope: orders}]
    expect: {unauthorized: 0, completed: 100}
focus:
  problem: wrong-right
  fix: sas
  figures: [unauthorized, sendFailed, completed]
  event: unauthorized

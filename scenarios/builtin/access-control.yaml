title: A client needs the correct right on the correct queue
about: |
  A shop sends 100 orders to a worker. Each client has a shared access signature (SAS) or a
  Microsoft Entra role, which says what it may do and where.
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
    about: gives the shop a SAS with Send, and the worker a SAS with Listen.
    expect: {unauthorized: 0, completed: 100}
  wrong-right:
    about: gives the worker Send instead of Listen.
    set:
      consumers.worker.access: [{sas: [Send], scope: orders}]
    expect: {unauthorized: "> 0", sendFailed: 0, completed: 0, pending: 100}
  wrong-scope:
    about: gives the shop Send on a different queue. The .NET client tries each send four times.
    set:
      producers.shop.access: [{sas: [Send], scope: returns}]
    expect: {unauthorized: 400, sendFailed: 100, completed: 0}
  expired:
    about: gives the shop a SAS that expires after a minute.
    set:
      producers.shop.access: [{sas: [Send], scope: orders, expiresAt: 1m}]
    expect: {unauthorized: 160, sendFailed: 40, completed: 60}
  roles:
    about: uses the roles Azure Service Bus Data Sender and Data Receiver.
    set:
      producers.shop.access: [{role: Azure Service Bus Data Sender, scope: orders}]
      consumers.worker.access: [{role: Azure Service Bus Data Receiver, scope: orders}]
    expect: {unauthorized: 0, completed: 100}
  storage-owner:
    about: makes the worker Owner of a Storage account.
    set:
      queues: {orders: {service: storage}}
      producers.shop.access: [{role: Storage Queue Data Message Sender, scope: orders}]
      consumers.worker.access: [{role: Owner}]
    expect: {unauthorized: "> 0", sendFailed: 0, completed: 0, pending: 100}
  storage-roles:
    about: makes it Storage Queue Data Message Processor instead.
    set:
      queues: {orders: {service: storage}}
      producers.shop.access: [{role: Storage Queue Data Message Sender, scope: orders}]
      consumers.worker.access: [{role: Storage Queue Data Message Processor, scope: orders}]
    expect: {unauthorized: 0, completed: 100}
focus:
  problem: wrong-right
  fix: sas
  figures:
    completed: Orders processed
    unauthorized: Unauthorized calls
    sendFailed: Sends failed
  event: unauthorized
  finding: |
    With the Listen right, the worker processed {sas.completed} orders. Without it, the worker
    processed {wrong-right.completed}, and {wrong-right.unauthorized} calls were rejected as
    unauthorized.

    {wrong-scope.sendFailed} sends failed with a SAS for another queue, and {expired.sendFailed}
    with one that expired.
  why: |
    Microsoft recommends roles, because they need no secret key. Owner manages a Storage account,
    but cannot read messages through Microsoft Entra ID. (It can list the account's keys, which
    can.)
  try: |
    Try it with `--variant sas --set servicebus.disableLocalAuth=true`, which turns off every SAS.

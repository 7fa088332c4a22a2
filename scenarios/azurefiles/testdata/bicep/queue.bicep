param namespace string
param name string
param lock string
param deliveries int

resource bus 'Microsoft.ServiceBus/namespaces@2021-11-01' existing = {
  name: namespace
}

resource queue 'Microsoft.ServiceBus/namespaces/queues@2021-11-01' = {
  parent: bus
  name: name
  properties: { lockDuration: lock, maxDeliveryCount: deliveries }
}

param env string = 'dev'
param lock string = 'PT45S'
param deliveries int = 4
@secure()
param password string = ''

resource bus 'Microsoft.ServiceBus/namespaces@2021-11-01' = {
  name: 'sb-${uniqueString(resourceGroup().id)}'
  location: resourceGroup().location
  sku: { name: 'Standard' }
}

module queues 'queue.bicep' = [for name in ['orders', 'refunds']: {
  name: name
  params: { namespace: bus.name, name: '${name}-${env}', lock: lock, deliveries: deliveries }
}]

resource worker 'Microsoft.App/containerApps@2024-03-01' = {
  name: 'billing'
  location: resourceGroup().location
  properties: {
    configuration: { secrets: [{ name: 'password', value: password }] }
    template: {
      terminationGracePeriodSeconds: 120
      scale: {
        minReplicas: 1
        maxReplicas: 8
        rules: [
          {
            name: 'orders'
            custom: { type: 'azure-servicebus', metadata: { queueName: 'orders-${env}', messageCount: '20' } }
          }
        ]
      }
    }
  }
}

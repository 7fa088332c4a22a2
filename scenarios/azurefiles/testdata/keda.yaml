apiVersion: v1
kind: Secret
metadata:
  name: bus
stringData:
  connection: Endpoint=sb://shop.servicebus.windows.net/;SharedAccessKey=hunter2
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: invoicer
spec:
  template:
    spec:
      terminationGracePeriodSeconds: 90
      containers:
        - name: invoicer
          image: invoicer:1
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: invoicer-scaler
spec:
  scaleTargetRef:
    name: invoicer
  pollingInterval: 10
  maxReplicaCount: 12
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown:
          stabilizationWindowSeconds: 120
  triggers:
    - type: azure-servicebus
      metadata:
        queueName: orders
        messageCount: "25"

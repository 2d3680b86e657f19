# A pool that is named can go
# admitted
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: checkout
  namespace: guard
  labels: {infragate.io/protect: "true"}
  annotations: {infragate.io/allow-destroy: database}
spec:
  topology:
    classRef: {name: standard}
    version: v1.34.1
    workers:
      machineDeployments:
      - {name: web, class: general}

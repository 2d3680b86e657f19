# A bad merge cannot drop a pool from the topology
# refused: guard.topology.workers
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: checkout
  namespace: guard
  labels: {infragate.io/protect: "true"}
spec:
  topology:
    classRef: {name: standard}
    version: v1.34.1
    workers:
      machineDeployments:
      - {name: web, class: general}

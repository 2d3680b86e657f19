# A protected cluster with two pools of workers
apiVersion: v1
kind: Namespace
metadata: {name: guard}
---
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
      - {name: database, class: general}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: checkout
  namespace: guard
  labels: {cluster.x-k8s.io/cluster-name: checkout}

# It covers the control plane and the pools
# verb: delete
# refused: guard.delete.part
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: KubeadmControlPlane
metadata:
  name: checkout
  namespace: guard
  labels: {cluster.x-k8s.io/cluster-name: checkout}

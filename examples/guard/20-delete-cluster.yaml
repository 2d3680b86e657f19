# One label keeps a Cluster from being deleted
# verb: delete
# refused: guard.delete.protected
apiVersion: cluster.x-k8s.io/v1beta2
kind: Cluster
metadata:
  name: checkout
  namespace: guard

# A revert in Git would downgrade it
# refused: capa.awsmanagedcontrolplane.version-downgrade
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: AWSManagedControlPlane
metadata:
  name: shop
  namespace: eks
spec:
  region: eu-west-1
  version: v1.32

# An EKS control plane gets its name and identity
# defaulted: spec.eksClusterName: "eks_shop"
# defaulted: spec.identityRef
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: AWSManagedControlPlane
metadata:
  name: shop
  namespace: eks
spec:
  region: eu-west-1
  version: v1.33

# A namespace for an EKS cluster
apiVersion: v1
kind: Namespace
metadata:
  name: eks

apiVersion: v1
kind: Namespace
metadata:
  name: infragate
  labels:
    pod-security.kubernetes.io/enforce: restricted

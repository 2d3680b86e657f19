# An AWSFargateProfile gets its name in AWS
# defaulted: spec.profileName: "org-acme_checkout"
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSFargateProfile
metadata:
  name: checkout
  namespace: org-acme
spec:
  clusterName: shop
  roleName: checkout-pods
  selectors:
    - namespace: checkout

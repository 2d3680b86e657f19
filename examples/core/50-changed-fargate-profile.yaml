# Its role is changed, which AWS does not allow
# refused: capa.awsfargateprofile.immutable
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSFargateProfile
metadata:
  name: checkout
  namespace: org-acme
spec:
  clusterName: shop
  roleName: admin
  selectors:
    - namespace: checkout

# An annotation under its old name is migrated
# removed: metadata.annotations[alpha.node.giantswarm.io/terminate-unhealthy]
# defaulted: metadata.annotations[node.giantswarm.io/terminate-unhealthy]: "false"
apiVersion: infrastructure.giantswarm.io/v1alpha3
kind: AWSCluster
metadata:
  name: shop
  namespace: org-acme
  labels:
    giantswarm.io/cluster: shop
    giantswarm.io/organization: acme
  annotations:
    alpha.node.giantswarm.io/terminate-unhealthy: "false"

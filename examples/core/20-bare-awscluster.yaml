# An AWSCluster with no spec is completed from its Cluster, a Release and a Secret
# defaulted: metadata.labels[release.giantswarm.io/version]: "18.2.0"
# defaulted: metadata.labels[aws-operator.giantswarm.io/version]: "13.2.4"
# defaulted: spec.provider.credentialSecret.name: "acme-aws"
# defaulted: spec.provider.pods.cidrBlock: "100.64.0.0/16"
# defaulted: spec.provider.region: "eu-west-1"
apiVersion: infrastructure.giantswarm.io/v1alpha3
kind: AWSCluster
metadata:
  name: shop
  namespace: org-acme
  labels:
    giantswarm.io/cluster: shop
    giantswarm.io/organization: acme

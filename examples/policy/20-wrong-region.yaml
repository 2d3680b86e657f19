# A cluster needs an allowed region
# refused: policy.regions
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata: {name: shop, namespace: prod-shop}
spec:
  region: us-east-1
  additionalTags: {owner: shop}

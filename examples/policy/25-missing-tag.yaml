# It needs the required tags
# refused: policy.required-tags
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSCluster
metadata: {name: shop, namespace: prod-shop}
spec:
  region: eu-west-1

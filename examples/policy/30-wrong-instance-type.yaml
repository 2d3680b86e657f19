# Instance types are found wherever a kind keeps them
# refused: policy.instance-types
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachinePool
metadata: {name: web, namespace: prod-shop}
spec:
  minSize: 1
  maxSize: 10
  awsLaunchTemplate: {instanceType: m7i.large}
  mixedInstancesPolicy:
    overrides: [{instanceType: c7g.large}, {instanceType: p5.48xlarge}]

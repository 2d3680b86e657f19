base:
  apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: EKSConfig
  metadata: {name: prod, namespace: team}
  spec:
    kubeletExtraArgs: {max-pods: "110"}

cases:
- name: nothing is defaulted
  mutate: CREATE
- name: anything can change
  validate: UPDATE
  object: {spec: {kubeletExtraArgs: null}}

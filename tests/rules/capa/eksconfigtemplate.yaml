base:
  apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
  kind: EKSConfigTemplate
  metadata: {name: prod, namespace: team}
  spec:
    template:
      spec:
        kubeletExtraArgs: {max-pods: "110"}

cases:
- name: nothing is defaulted
  mutate: CREATE
- name: anything can change
  validate: UPDATE
  object: {spec: {template: {spec: {kubeletExtraArgs: null}}}}

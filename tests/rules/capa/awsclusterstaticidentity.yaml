base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSClusterStaticIdentity
  metadata: {name: default, labels: {owner: platform}}
  spec:
    secretRef: keys

cases:
- name: the Secret gets its zero
  mutate: CREATE
  object: {spec: {secretRef: null}}
  expect:
    sets:
      capa.common.required-zeros: {spec: {secretRef: ""}}
- name: the namespaces can change
  validate: UPDATE
  object: {spec: {allowedNamespaces: {list: [team]}}}
- name: the Secret cannot
  validate: UPDATE
  object: {spec: {secretRef: other-keys}}
  expect: {denies: [capa.awsclusterstaticidentity.secret-ref-immutable spec.secretRef]}

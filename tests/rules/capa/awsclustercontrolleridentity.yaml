base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSClusterControllerIdentity
  metadata: {name: default, labels: {owner: platform}}
  spec:
    allowedNamespaces: {}

cases:
- name: any label is left alone
  mutate: CREATE
- name: an identity without labels is marked for moves
  mutate: CREATE
  object: {metadata: {labels: null}}
  expect:
    sets:
      capa.common.default-move-label: {metadata: {labels: {clusterctl.cluster.x-k8s.io/move-hierarchy: ""}}}
- name: the default identity passes
  validate: CREATE
- name: there is no other
  validate: CREATE
  object: {metadata: {name: second}}
  expect: {denies: [capa.awsclustercontrolleridentity.name metadata.name]}
- name: CAPA's own zeros are no change
  validate: UPDATE
  object: {spec: {allowedNamespaces: {selector: {}}}}
- name: an empty list closes an open identity
  validate: UPDATE
  object: {spec: {allowedNamespaces: {list: []}}}
  expect: {denies: [capa.awsclustercontrolleridentity.immutable spec.allowedNamespaces.list]}

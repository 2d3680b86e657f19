base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSClusterRoleIdentity
  metadata: {name: default, labels: {owner: platform}}
  spec:
    roleARN: arn:aws:iam::111122223333:role/capa
    sourceIdentityRef: {kind: AWSClusterControllerIdentity, name: default}

cases:
- name: the role gets its zero
  mutate: CREATE
  object: {spec: {roleARN: null}}
  expect:
    sets:
      capa.common.required-zeros: {spec: {roleARN: ""}}
- name: a sound selector passes
  validate: CREATE
  object:
    spec:
      allowedNamespaces:
        selector:
          matchLabels: {example.com/team: ""}
          matchExpressions: [{key: tier, operator: In, values: [gold]}, {key: legacy, operator: DoesNotExist}]
- name: each fault of a selector is named
  validate: CREATE
  object:
    spec:
      allowedNamespaces:
        selector:
          matchLabels: {a/b/c: x, team: "-"}
          matchExpressions:
          - {key: tier, operator: In}
          - {key: tier, operator: Exists, values: [gold]}
          - {key: "", operator: Gt}
  expect:
    denies:
    - capa.common.namespace-selector spec.allowedNamespaces.selector.matchLabels[a/b/c]
    - capa.common.namespace-selector spec.allowedNamespaces.selector.matchLabels.team
    - capa.common.namespace-selector spec.allowedNamespaces.selector.matchExpressions[0].values
    - capa.common.namespace-selector spec.allowedNamespaces.selector.matchExpressions[1].values
    - capa.common.namespace-selector spec.allowedNamespaces.selector.matchExpressions[2].key
    - capa.common.namespace-selector spec.allowedNamespaces.selector.matchExpressions[2].operator
- name: a new role needs a source
  validate: CREATE
  object: {spec: {sourceIdentityRef: null}}
  expect: {denies: [capa.awsclusterroleidentity.source-required spec.sourceIdentityRef]}
- name: a stored one may lack it
  validate: UPDATE
  old: {spec: {sourceIdentityRef: null}}
  object: {spec: {sessionName: capa}}
- name: but cannot lose it
  validate: UPDATE
  object: {spec: {sourceIdentityRef: null}}
  expect: {denies: [capa.awsclusterroleidentity.source-kept spec.sourceIdentityRef]}

given:
  prod:
    apiVersion: cluster.x-k8s.io/v1beta2
    kind: Cluster
    metadata: {name: prod, namespace: team, annotations: {infragate.io/protect: "true"}}
  dev: {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster, metadata: {name: dev, namespace: team}}

base: {apiVersion: v1, kind: Namespace, metadata: {name: team}}

cases:
- name: a protected Cluster holds its Namespace
  validate: DELETE
  expect:
    denies: [guard.delete.namespace]
    mentions: ["`kubectl annotate cluster.cluster.x-k8s.io/prod -n team infragate.io/protect-`"]
- name: each protected Cluster is named
  validate: DELETE
  given: {dev: {metadata: {labels: {giantswarm.io/prevent-deletion: "yes"}}}}
  expect: {denies: [guard.delete.namespace, guard.delete.namespace], mentions: [Cluster "dev", Cluster "prod"]}
- name: unprotected Clusters do not
  validate: DELETE
  given: {prod: null}
- name: nor do those of another Namespace
  validate: DELETE
  object: {metadata: {name: sandbox}}
- name: a moved Namespace can be deleted
  validate: DELETE
  object: {metadata: {annotations: {clusterctl.cluster.x-k8s.io/delete-for-move: ""}}}
- name: a failed look-up is not taken for an empty Namespace
  validate: DELETE
  failing: [Cluster]
  expect: {unavailable: [guard.delete.namespace]}

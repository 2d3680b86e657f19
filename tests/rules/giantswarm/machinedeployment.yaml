config:
  giantswarm: {
    region: eu-west-1, availabilityZones: [eu-west-1a, eu-west-1b, eu-west-1c], endpoint: k8s.mc.example.net,
    masterInstanceTypes: [m5.xlarge, m6i.xlarge], workerInstanceTypes: [r6i.large], adminGroup: customers,
    podSubnet: 100.64.0.0, podCidr: 16, ipamNetworkCidr: 10.1.0.0/16, dockerCidr: 172.17.0.1/16,
    kubernetesClusterIpRange: 172.31.0.0/16}

given:
  organization: {apiVersion: security.giantswarm.io/v1alpha1, kind: Organization, metadata: {name: acme}}
  cluster:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: Cluster
    metadata:
      name: demo
      namespace: org-acme
      labels: {release.giantswarm.io/version: 18.2.0, cluster-operator.giantswarm.io/version: 5.1.0}

base:
  apiVersion: cluster.x-k8s.io/v1beta1
  kind: MachineDeployment
  metadata:
    name: pool
    namespace: org-acme
    labels:
      giantswarm.io/cluster: demo
      giantswarm.io/organization: acme
      cluster.x-k8s.io/cluster-name: demo
      release.giantswarm.io/version: 18.2.0
      cluster-operator.giantswarm.io/version: 5.1.0
  spec:
    clusterName: demo
    template:
      spec:
        clusterName: demo
        infrastructureRef: {apiVersion: infrastructure.giantswarm.io/v1alpha2, name: pool, namespace: org-acme}

cases:
- name: a complete reference to the old API is left alone
  mutate: CREATE
- name: cluster names and the reference are completed
  mutate: CREATE
  object: &bare {spec: {clusterName: null, template: {spec: {clusterName: "", infrastructureRef: {namespace: null}}}}}
  expect: &completed
    sets:
      giantswarm.machinedeployment.cluster-name: {spec: {clusterName: demo, template: {spec: {clusterName: demo}}}}
      giantswarm.machinedeployment.infra-ref:
        spec:
          template:
            spec:
              infrastructureRef: {apiVersion: infrastructure.giantswarm.io/v1alpha3, kind: AWSMachineDeployment, namespace: org-acme}
- name: nothing is completed without a cluster id, before release 16
  mutate: UPDATE
  old: {metadata: {labels: {giantswarm.io/cluster: null, release.giantswarm.io/version: 15.9.9}}}
  object: *bare
- name: a new Cluster API pool is not mutated
  mutate: CREATE
  old: &cluster-api {metadata: {labels: {release.giantswarm.io/version: 25.0.0-alpha1}}}
  object: *bare
  expect: {admits: giantswarm.common.capi-release}
- name: an update of a Cluster API pool is
  mutate: UPDATE
  old: *cluster-api
  object: *bare
  expect: *completed
- name: the operator version needs the Cluster to have one
  mutate: CREATE
  given: {cluster: &no-operator {metadata: {labels: {cluster-operator.giantswarm.io/version: null}}}}
  object: *no-operator
  expect: {denies: ["giantswarm.common.cluster-operator-from-cluster metadata.labels[cluster-operator.giantswarm.io/version]"]}

- name: validation lets the release be unset
  validate: CREATE
  object: {metadata: {labels: {release.giantswarm.io/version: ""}}}
- name: a malformed release and a missing Cluster are both reported
  validate: CREATE
  given: {cluster: null}
  object: {metadata: {labels: {release.giantswarm.io/version: "18.2"}}}
  expect:
    denies:
    - giantswarm.common.release-valid metadata.labels[release.giantswarm.io/version]
    - giantswarm.common.cluster-alive metadata.labels[giantswarm.io/cluster]
- name: a new Cluster API pool is not validated
  validate: CREATE
  given: {cluster: null}
  object: *cluster-api
  expect: {admits: giantswarm.common.capi-release}
- name: every update is allowed
  validate: UPDATE
  object: {metadata: {labels: null}}

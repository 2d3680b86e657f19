config:
  giantswarm: {
    region: eu-west-1, availabilityZones: [eu-west-1a, eu-west-1b, eu-west-1c], endpoint: k8s.mc.example.net,
    masterInstanceTypes: [m5.xlarge, m6i.xlarge], workerInstanceTypes: [r6i.large], adminGroup: customers,
    podSubnet: 100.64.0.0, podCidr: 16, ipamNetworkCidr: 10.1.0.0/16, dockerCidr: 172.17.0.1/16,
    kubernetesClusterIpRange: 172.31.0.0/16}

given:
  current: &release
    apiVersion: release.giantswarm.io/v1alpha1
    kind: Release
    metadata: {name: v18.2.0}
    spec: {state: active, components: [{name: cluster-operator, version: 5.1.0}]}
  earlier: {<<: *release, metadata: {name: v18.1.0}}
  cilium: {<<: *release, metadata: {name: v19.0.0}}
  awsCluster:
    apiVersion: infrastructure.giantswarm.io/v1alpha3
    kind: AWSCluster
    metadata: {name: demo, namespace: org-acme}
    spec: {provider: {pods: {cidrBlock: 100.64.0.0/16}}}
    status:
      cluster:
        conditions:
        - {condition: Creating, lastTransitionTime: "2025-06-01T10:00:00Z"}
        - {condition: Created, lastTransitionTime: "2025-06-01T10:30:00Z"}
        - {condition: Updating, lastTransitionTime: "2025-06-01T12:30:00+02:00"}
  pool:
    apiVersion: infrastructure.giantswarm.io/v1alpha3
    kind: NetworkPool
    metadata: {name: nodes, namespace: org-acme}
    spec: {cidrBlock: 192.168.64.0/20}
  kustomization:
    apiVersion: kustomize.toolkit.fluxcd.io/v1
    kind: Kustomization
    metadata: {name: clusters, namespace: flux-system}
    spec: {suspend: true}

base:
  apiVersion: cluster.x-k8s.io/v1beta1
  kind: Cluster
  metadata:
    name: demo
    namespace: org-acme
    labels:
      giantswarm.io/cluster: demo
      giantswarm.io/organization: acme
      cluster.x-k8s.io/cluster-name: demo
      release.giantswarm.io/version: 18.2.0
      cluster-operator.giantswarm.io/version: 5.1.0
      kustomize.toolkit.fluxcd.io/name: clusters
      kustomize.toolkit.fluxcd.io/namespace: flux-system
      giantswarm.io/service-priority: highest
      tag.provider.giantswarm.io/team: shop

cases:
- name: an upgrade into Cilium gets both annotations
  mutate: UPDATE
  object: &into-cilium {metadata: {labels: {release.giantswarm.io/version: 19.0.0}}}
  expect: &both
    sets:
      giantswarm.cluster.cilium-kube-proxy: &kube-proxy
        metadata: {annotations: {cilium.giantswarm.io/force-disable-cilium-kube-proxy: "true"}}
      giantswarm.cluster.default-cilium-pod-cidr: &pod-cidr {metadata: {annotations: {cilium.giantswarm.io/pod-cidr: 192.168.0.0/16}}}
- name: so does the way back
  mutate: UPDATE
  old: *into-cilium
  object: {metadata: {labels: {release.giantswarm.io/version: 18.2.0}}}
  expect: *both
- name: annotations that are present are kept, even empty
  mutate: UPDATE
  old: {metadata: {annotations: {cilium.giantswarm.io/force-disable-cilium-kube-proxy: "", cilium.giantswarm.io/pod-cidr: ""}}}
  object: *into-cilium
- name: a cluster with a network pool gets no pod range
  mutate: UPDATE
  given: &with-pool {awsCluster: {spec: {provider: {nodes: {networkPool: nodes}}}}}
  object: *into-cilium
  expect: &no-range {sets: {giantswarm.cluster.cilium-kube-proxy: *kube-proxy}}
- name: a cluster with its own pod range gets none
  mutate: UPDATE
  given: {awsCluster: {spec: {provider: {pods: {cidrBlock: 100.64.0.0/17}}}}}
  object: *into-cilium
  expect: *no-range
- name: a cluster without an AWSCluster gets none
  mutate: UPDATE
  given: {awsCluster: null}
  object: *into-cilium
  expect: *no-range
- name: a cluster in ENI mode gets none
  mutate: UPDATE
  old: &eni {metadata: {annotations: {cilium.giantswarm.io/ipam-mode: eni}}}
  object: *into-cilium
  expect: *no-range

- name: a customer upgrades into Cilium
  validate: UPDATE
  user: &customer {username: jane, groups: [customers]}
  old: *pod-cidr
  object: *into-cilium
- name: the upgrade needs a pod range and a suspended Kustomization
  validate: UPDATE
  given: {kustomization: {spec: null}}
  object: *into-cilium
  expect:
    denies:
    - giantswarm.cluster.cilium-pod-cidr-required metadata.annotations[cilium.giantswarm.io/pod-cidr]
    - giantswarm.cluster.flux-suspended metadata.labels[release.giantswarm.io/version]
- name: in ENI mode and without a Kustomization it needs neither
  validate: UPDATE
  given: {kustomization: null}
  old: *eni
  object: *into-cilium
- name: a Kustomization that cannot be read is not a missing one
  validate: UPDATE
  failing: [Kustomization]
  old: *eni
  object: *into-cilium
  expect: {unavailable: [giantswarm.cluster.flux-suspended]}
- name: the pod range of a Cluster in deletion is not checked
  validate: UPDATE
  old: {metadata: {deletionTimestamp: "2025-12-31T00:00:00Z", annotations: {cilium.giantswarm.io/pod-cidr: junk}}}
- name: a pod range that is too small and lies in the node range
  validate: UPDATE
  object: {metadata: {annotations: {cilium.giantswarm.io/pod-cidr: 10.1.0.0/19}}}
  expect:
    denies: [&bad-range "giantswarm.cluster.cilium-pod-cidr metadata.annotations[cilium.giantswarm.io/pod-cidr]", *bad-range]
    mentions: [/18 or larger, overlaps 10.1.0.0/16]
- name: a pod range inside the present one
  validate: UPDATE
  object: {metadata: {annotations: {cilium.giantswarm.io/pod-cidr: 100.64.64.0/18}}}
  expect: {denies: [*bad-range], mentions: [spec.provider.pods.cidrBlock of AWSCluster "demo"]}
- name: a network pool replaces the installation's node range
  validate: UPDATE
  given: *with-pool
  object: {metadata: {annotations: {cilium.giantswarm.io/pod-cidr: 10.1.0.0/16}}}
- name: a pod range cannot be checked against a missing pool
  validate: UPDATE
  given: {<<: *with-pool, pool: null}
  object: *pod-cidr
  expect: {denies: [*bad-range], mentions: [NetworkPool "nodes"]}
- name: a pod range cannot be checked against a malformed one
  validate: UPDATE
  given: {awsCluster: {spec: null}}
  object: *pod-cidr
  expect: {denies: [*bad-range], mentions: [is unset]}
- name: with leniency, a stored overlap only warns
  validate: UPDATE
  config: &lenient {leniency: {enabled: true}}
  given: *with-pool
  old: *pod-cidr
  object: {metadata: {labels: {team: shop}}}
  expect: {warns: [*bad-range], mentions: [overlaps 192.168.64.0/20]}
- name: with leniency, it still stops an upgrade
  validate: UPDATE
  config: *lenient
  given: *with-pool
  old: *pod-cidr
  object: *into-cilium
  expect: {denies: [*bad-range]}

- name: an unknown IPAM mode
  validate: UPDATE
  object: {metadata: {annotations: {cilium.giantswarm.io/ipam-mode: ENI}}}
  expect: {denies: ["giantswarm.cluster.ipam-mode metadata.annotations[cilium.giantswarm.io/ipam-mode]"]}
- name: on Cilium, the IPAM mode cannot change
  validate: UPDATE
  old: *into-cilium
  object: *eni
  expect: &fixed {denies: ["giantswarm.cluster.ipam-mode-fixed metadata.annotations[cilium.giantswarm.io/ipam-mode]"]}
- name: on Cilium, the default IPAM mode can be spelled out
  validate: UPDATE
  old: *into-cilium
  object: {metadata: {annotations: {cilium.giantswarm.io/ipam-mode: kubernetes}}}
- name: on Cilium, it cannot be removed again
  validate: UPDATE
  old: {metadata: {labels: {release.giantswarm.io/version: 19.0.0}, annotations: {cilium.giantswarm.io/ipam-mode: kubernetes}}}
  object: {metadata: {annotations: null}}
  expect: *fixed

- name: a customer goes down within a major version and edits the free labels
  validate: UPDATE
  user: *customer
  object: &downgrade
    metadata:
      labels:
        release.giantswarm.io/version: 18.1.0
        cluster-operator.giantswarm.io/version: 5.0.0
        giantswarm.io/service-priority: null
        tag.provider.giantswarm.io/team: data
        giantswarm.io/new: label
- name: a customer waits for the last upgrade, and avoids deprecated releases
  validate: UPDATE
  user: *customer
  given:
    earlier: {spec: {state: deprecated}}
    awsCluster: {status: {cluster: {conditions: [{condition: Updated}, {condition: Updating, lastTransitionTime: "2025-06-01T10:00:00Z"}]}}}
  object: *downgrade
  expect:
    denies:
    - giantswarm.cluster.upgrade-settled metadata.labels[release.giantswarm.io/version]
    - &bad-path giantswarm.cluster.upgrade-path metadata.labels[release.giantswarm.io/version]
    mentions: [AWSCluster org-acme/demo is Updating, is deprecated]
- name: the API cannot go down a major version or touch protected labels
  validate: UPDATE
  user: {username: "system:serviceaccount:giantswarm:api"}
  object: &reckless
    metadata:
      labels: {release.giantswarm.io/version: 17.0.0, giantswarm.io/organization: other, cluster-operator.giantswarm.io/version: null}
  expect:
    denies:
    - *bad-path
    - *bad-path
    - giantswarm.cluster.protected-labels metadata.labels[giantswarm.io/organization]
    - giantswarm.cluster.protected-labels metadata.labels[cluster-operator.giantswarm.io/version]
    mentions: [cannot go from "18.2.0" to "17.0.0", Release "v17.0.0" does not exist]
- name: anybody else can
  validate: UPDATE
  user: {username: operator, groups: [staff]}
  object: *reckless
- name: a customer cannot skip a major version
  validate: UPDATE
  user: *customer
  old: {metadata: {labels: {release.giantswarm.io/version: 16.0.0}}}
  object: *downgrade
  expect: {denies: [*bad-path]}
- name: an update to a Cluster API release is not checked
  validate: UPDATE
  user: *customer
  object: {metadata: {labels: {release.giantswarm.io/version: 25.0.0}}}
  expect: {admits: giantswarm.common.capi-release}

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
  awsCluster:
    apiVersion: infrastructure.giantswarm.io/v1alpha3
    kind: AWSCluster
    metadata: {name: demo, namespace: org-acme, labels: {aws-operator.giantswarm.io/version: 13.2.4}}
  controlPlane: &control-plane
    apiVersion: infrastructure.giantswarm.io/v1alpha3
    kind: AWSControlPlane
    metadata: {name: demo-cp, namespace: elsewhere, labels: {giantswarm.io/cluster: demo}}
    spec: {availabilityZones: [eu-west-1b, eu-west-1c]}
  machineDeployment:
    apiVersion: cluster.x-k8s.io/v1beta1
    kind: MachineDeployment
    metadata: {name: pool, namespace: org-acme, labels: {giantswarm.io/machine-deployment: pool}}

base:
  apiVersion: infrastructure.giantswarm.io/v1alpha3
  kind: AWSMachineDeployment
  metadata:
    name: pool
    namespace: org-acme
    labels:
      giantswarm.io/cluster: demo
      giantswarm.io/organization: acme
      cluster.x-k8s.io/cluster-name: demo
      release.giantswarm.io/version: 18.2.0
      giantswarm.io/machine-deployment: pool
      aws-operator.giantswarm.io/version: 13.2.4
  spec:
    nodePool: {scaling: {min: 2, max: 2}}
    provider:
      availabilityZones: [eu-west-1a, eu-west-1a]
      instanceDistribution: {onDemandPercentageAboveBaseCapacity: 0}
      worker: {instanceType: r6i.large}

cases:
- name: an explicit 0% is kept, and the release is never parsed
  mutate: CREATE
  object: {metadata: {labels: {release.giantswarm.io/version: latest}}}
- name: a bare pool gets a zone of the control plane and no spot instances
  mutate: CREATE
  object: {spec: {provider: {availabilityZones: [], instanceDistribution: null}}}
  expect:
    sets:
      giantswarm.awsmachinedeployment.default-zones: {spec: {provider: {availabilityZones: [eu-west-1c]}}}
      giantswarm.awsmachinedeployment.on-demand-percentage:
        spec: {provider: {instanceDistribution: {onDemandPercentageAboveBaseCapacity: 100}}}
- name: default zones need a control plane
  mutate: CREATE
  given: {controlPlane: null}
  object: &no-zones {spec: {provider: {availabilityZones: null}}}
  expect: {denies: &no-default [giantswarm.awsmachinedeployment.default-zones spec.provider.availabilityZones], mentions: ['"demo"']}
- name: default zones need a control plane with zones
  mutate: CREATE
  given: {controlPlane: {spec: null}}
  object: *no-zones
  expect: {denies: *no-default, mentions: [elsewhere/demo-cp has no zones]}
- name: default zones need a single control plane
  mutate: CREATE
  given: {second: {<<: *control-plane, metadata: {name: stray, namespace: default, labels: {giantswarm.io/cluster: demo}}}}
  object: *no-zones
  expect: {denies: ["giantswarm.awsmachinedeployment.default-zones metadata.labels[giantswarm.io/cluster]"]}

- name: a complete pool is valid, repeated zones included
  validate: CREATE
- name: a pool without zones passes the dry run of a new cluster
  validate: CREATE
  dryRun: true
  config: &lenient {leniency: {enabled: true}}
  given: {cluster: null, controlPlane: null, machineDeployment: null}
  object: *no-zones
  expect:
    warns:
    - giantswarm.common.cluster-alive metadata.labels[giantswarm.io/cluster]
    - giantswarm.awsmachinedeployment.zones-allowed spec.provider.availabilityZones
- name: a cluster in deletion takes no pool, even in a dry run
  validate: CREATE
  dryRun: true
  config: *lenient
  given: {cluster: {metadata: {deletionTimestamp: "2025-12-31T00:00:00Z"}}}
  expect: {denies: ["giantswarm.common.cluster-alive metadata.labels[giantswarm.io/cluster]"]}
- name: every failure is reported
  validate: UPDATE
  object:
    metadata: {labels: {giantswarm.io/machine-deployment: other}}
    spec:
      nodePool: {scaling: {max: null}}
      provider: {availabilityZones: [eu-west-1a, eu-west-1z], worker: {instanceType: m5.xlarge}}
  expect:
    denies:
    - giantswarm.awsmachinedeployment.instance-type spec.provider.worker.instanceType
    - giantswarm.awsmachinedeployment.zones-allowed spec.provider.availabilityZones[1]
    - giantswarm.awsmachinedeployment.label-match metadata.labels[giantswarm.io/machine-deployment]
    - giantswarm.awsmachinedeployment.scaling spec.nodePool.scaling
- name: a MachineDeployment that cannot be read is not passed over
  validate: UPDATE
  failing: [MachineDeployment]
  expect: {unavailable: [giantswarm.awsmachinedeployment.label-match]}
- name: with leniency, a pool of a withdrawn instance type can still be scaled
  validate: UPDATE
  config: *lenient
  old: {spec: {provider: {worker: {instanceType: m3.large}}}}
  object: {spec: {nodePool: {scaling: {max: 9}}}}
  expect: {warns: [giantswarm.awsmachinedeployment.instance-type spec.provider.worker.instanceType]}

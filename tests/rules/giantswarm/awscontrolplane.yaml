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
  peer: &peer
    apiVersion: infrastructure.giantswarm.io/v1alpha3
    kind: G8sControlPlane
    metadata:
      name: demo-cp
      namespace: org-acme
      labels: &peer-labels {giantswarm.io/cluster: demo, giantswarm.io/control-plane: demo-cp}
    spec: {replicas: 3}

base:
  apiVersion: infrastructure.giantswarm.io/v1alpha3
  kind: AWSControlPlane
  metadata:
    name: demo-cp
    namespace: org-acme
    labels:
      giantswarm.io/cluster: demo
      giantswarm.io/organization: acme
      cluster.x-k8s.io/cluster-name: demo
      release.giantswarm.io/version: 18.2.0
      giantswarm.io/control-plane: demo-cp
      aws-operator.giantswarm.io/version: 13.2.4
  spec: {availabilityZones: [eu-west-1a, eu-west-1b, eu-west-1c], instanceType: m6i.xlarge}

cases:
- name: a complete control plane is left alone
  mutate: CREATE
  failing: [Cluster, AWSCluster]
- name: a bare control plane gets a zone for each replica
  mutate: CREATE
  given: {peer: {spec: {replicas: 1}}}
  object: &bare
    metadata:
      labels: {release.giantswarm.io/version: null, aws-operator.giantswarm.io/version: null, giantswarm.io/control-plane: null}
    spec: {availabilityZones: null, instanceType: null}
  expect:
    sets:
      giantswarm.common.release-from-cluster: {metadata: {labels: {release.giantswarm.io/version: 18.2.0}}}
      giantswarm.common.aws-operator-from-awscluster: {metadata: {labels: {aws-operator.giantswarm.io/version: 13.2.4}}}
      giantswarm.common.control-plane-label: {metadata: {labels: {giantswarm.io/control-plane: demo-cp}}}
      giantswarm.awscontrolplane.default-zones: {spec: {availabilityZones: [eu-west-1c]}}
      giantswarm.awscontrolplane.default-instance-type: {spec: {instanceType: m5.xlarge}}
- name: the dry run of a new cluster gets the spec that the schema requires
  mutate: CREATE
  dryRun: true
  config: {leniency: {enabled: true}}
  given: {cluster: null, peer: null}
  object: {metadata: {labels: {release.giantswarm.io/version: null}}, spec: null}
  expect:
    warns: ["giantswarm.common.release-from-cluster metadata.labels[giantswarm.io/cluster]"]
    sets: {giantswarm.awscontrolplane.default-instance-type: {spec: {instanceType: m5.xlarge}}}
- name: the operator version needs the AWSCluster
  mutate: CREATE
  given: {awsCluster: null}
  object: {metadata: {labels: {aws-operator.giantswarm.io/version: ""}}}
  expect: {denies: ["giantswarm.common.aws-operator-from-awscluster metadata.labels[giantswarm.io/cluster]"]}
- name: an empty zone list is not defaulted
  mutate: CREATE
  object: {spec: {availabilityZones: []}}

- name: with one zone on offer, all three nodes share it
  mutate: CREATE
  config: &one-zone {giantswarm: {availabilityZones: [eu-west-1a]}}
  given: {peer: null}
  object: &no-zones {spec: {availabilityZones: null}}
  expect: {sets: {giantswarm.awscontrolplane.default-zones: &all-in-one {spec: {availabilityZones: [eu-west-1a, eu-west-1a, eu-west-1a]}}}}
- name: with two on offer, the first in rank is used twice
  mutate: UPDATE
  config: &two-zones {giantswarm: {availabilityZones: [eu-west-1a, eu-west-1c]}}
  object: *no-zones
  expect: {sets: {giantswarm.awscontrolplane.default-zones: &one-twice {spec: {availabilityZones: [eu-west-1a, eu-west-1c, eu-west-1c]}}}}
- name: with five on offer, the first three in rank are used
  mutate: CREATE
  config: &five-zones {giantswarm: {availabilityZones: [eu-west-1e, eu-west-1d, eu-west-1c, eu-west-1b, eu-west-1a]}}
  object: *no-zones
  expect: {sets: {giantswarm.awscontrolplane.default-zones: {spec: {availabilityZones: [eu-west-1a, eu-west-1c, eu-west-1d]}}}}
- name: without a name, zones are ranked by generateName and no label is written
  mutate: CREATE
  config: *five-zones
  object:
    metadata: {name: null, generateName: demo-, labels: {giantswarm.io/control-plane: null}}
    spec: {availabilityZones: null}
  expect: {sets: {giantswarm.awscontrolplane.default-zones: {spec: {availabilityZones: [eu-west-1c, eu-west-1d, eu-west-1e]}}}}
- name: a peer with absurd replicas gives no zones
  mutate: CREATE
  given: {peer: {spec: {replicas: 4000000000}}}
  object: *no-zones
  expect: {denies: [giantswarm.awscontrolplane.default-zones spec.availabilityZones], mentions: [org-acme/demo-cp]}
- name: a peer that cannot be read gives no guess
  mutate: CREATE
  failing: [G8sControlPlane]
  object: *no-zones
  expect: {unavailable: [giantswarm.common.control-plane-peer]}

- name: before HA, the master of the AWSCluster is followed
  mutate: CREATE
  given: {awsCluster: {spec: {provider: {master: {availabilityZone: eu-west-1b, instanceType: m6i.xlarge}}}}}
  object: &pre-ha
    metadata: {labels: {release.giantswarm.io/version: 11.3.0}}
    spec: {availabilityZones: null, instanceType: ""}
  expect: {sets: {giantswarm.awscontrolplane.pre-ha: {spec: {availabilityZones: [eu-west-1b], instanceType: m6i.xlarge}}}}
- name: before HA, an AWSCluster without a master gives the ordinary defaults
  mutate: CREATE
  object: *pre-ha
  expect: &ordinary {sets: {giantswarm.awscontrolplane.pre-ha: {spec: {availabilityZones: [eu-west-1c], instanceType: m5.xlarge}}}}
- name: before HA, so does a missing AWSCluster
  mutate: UPDATE
  given: {awsCluster: null}
  object: *pre-ha
  expect: *ordinary

- name: a complete control plane is valid
  validate: CREATE
- name: a bare control plane passes the dry run of a new cluster
  validate: CREATE
  dryRun: true
  config: {leniency: {enabled: true}}
  given: {cluster: null, awsCluster: null, peer: null}
  object: *bare
  expect: {warns: ["giantswarm.common.release-valid metadata.labels[giantswarm.io/cluster]"]}
- name: the cluster label is needed, and missed once
  validate: UPDATE
  object: {metadata: {labels: {giantswarm.io/cluster: null}}}
  expect: {denies: &peer-rule ["giantswarm.common.control-plane-peer metadata.labels[giantswarm.io/cluster]"]}
- name: a second peer in another namespace is refused
  validate: UPDATE
  given: {second: {<<: *peer, metadata: {name: stray, namespace: default, labels: *peer-labels}}}
  expect: {denies: *peer-rule, mentions: [default/stray, org-acme/demo-cp]}
- name: no zones and no instance type
  validate: UPDATE
  object: {spec: null}
  expect:
    denies:
    - giantswarm.awscontrolplane.zone-count spec.availabilityZones
    - giantswarm.awscontrolplane.zones-allowed spec.availabilityZones
    - giantswarm.awscontrolplane.instance-type spec.instanceType
- name: two zones, one of them foreign
  validate: CREATE
  object: {spec: {availabilityZones: [eu-west-1a, us-east-1a]}}
  expect:
    denies:
    - giantswarm.awscontrolplane.zone-count spec.availabilityZones
    - giantswarm.awscontrolplane.zones-allowed spec.availabilityZones[1]
    - giantswarm.awscontrolplane.replicas-match spec.availabilityZones
- name: a zone cannot be repeated while another is free
  validate: CREATE
  object: *one-twice
  expect: {denies: [giantswarm.awscontrolplane.zones-distinct spec.availabilityZones]}
- name: a zone can be repeated when two are on offer
  validate: CREATE
  config: *two-zones
  object: *one-twice
- name: a zone can be repeated when it is the only one
  validate: CREATE
  config: *one-zone
  object: *all-in-one
- name: a zone can be repeated in cn-north
  validate: CREATE
  config: {giantswarm: {availabilityZones: [cn-north-1a, cn-north-1b, cn-north-1d]}}
  object: {spec: {availabilityZones: [cn-north-1a, cn-north-1b, cn-north-1a]}}
- name: zones can grow after the existing one, ahead of the replicas
  validate: UPDATE
  given: {peer: {spec: {replicas: 1}}}
  old: &single {spec: {availabilityZones: [eu-west-1b]}}
  object: {spec: {availabilityZones: [eu-west-1b, eu-west-1a, eu-west-1c]}}
- name: a single zone can be replaced
  validate: UPDATE
  old: *single
  object: {spec: {availabilityZones: [eu-west-1c]}}
- name: the existing zone cannot move when zones grow
  validate: UPDATE
  old: *single
  object: {spec: {availabilityZones: [eu-west-1a, eu-west-1b, eu-west-1c]}}
  expect: &moved {denies: [giantswarm.awscontrolplane.zone-order spec.availabilityZones], mentions: ['moves "eu-west-1b"']}
- name: the remaining zone cannot move when zones shrink
  validate: UPDATE
  object: *single
  expect: *moved
- name: volume settings may lie on their bounds
  validate: CREATE
  object: {metadata: {annotations: {alpha.aws.giantswarm.io/ebs-volume-iops: "16000", alpha.aws.giantswarm.io/ebs-volume-throughput: "100"}}}
- name: volume settings past their bounds are each named
  validate: UPDATE
  object: {metadata: {annotations: {alpha.aws.giantswarm.io/ebs-volume-iops: "2999", alpha.aws.giantswarm.io/ebs-volume-throughput: "1001"}}}
  expect:
    denies:
    - giantswarm.awscontrolplane.ebs-volume metadata.annotations[alpha.aws.giantswarm.io/ebs-volume-iops]
    - giantswarm.awscontrolplane.ebs-volume metadata.annotations[alpha.aws.giantswarm.io/ebs-volume-throughput]
- name: the control-plane label must be the peer's
  validate: UPDATE
  object: {metadata: {labels: {giantswarm.io/control-plane: null}}}
  expect:
    denies: ["giantswarm.awscontrolplane.label-match metadata.labels[giantswarm.io/control-plane]"]
    mentions: ['"demo-cp" on G8sControlPlane org-acme/demo-cp']

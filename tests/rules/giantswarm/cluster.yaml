config:
  giantswarm: {
    region: eu-west-1, availabilityZones: [eu-west-1a, eu-west-1b, eu-west-1c], endpoint: k8s.mc.example.net,
    masterInstanceTypes: [m5.xlarge, m6i.xlarge], workerInstanceTypes: [r6i.large], adminGroup: customers,
    podSubnet: 100.64.0.0, podCidr: 16, ipamNetworkCidr: 10.1.0.0/16, dockerCidr: 172.17.0.1/16,
    kubernetesClusterIpRange: 172.31.0.0/16}

given:
  organization: {apiVersion: security.giantswarm.io/v1alpha1, kind: Organization, metadata: {name: acme}}
  newest: &release
    apiVersion: release.giantswarm.io/v1alpha1
    kind: Release
    metadata: {name: v18.10.0}
    spec: {state: active, components: [{name: cluster-operator, version: 5.3.0}]}
  older: {<<: *release, metadata: {name: v18.2.0}}
  preRelease: {<<: *release, metadata: {name: v19.0.0-beta1}}
  clusterApi: {<<: *release, metadata: {name: v25.0.0}}
  misnamed: {<<: *release, metadata: {name: latest}}
  unfinished: {<<: *release, metadata: {name: v20.0.0}, spec: {state: wip}}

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

cases:
- name: an absent reference stays absent
  mutate: CREATE
  failing: [Release]
- name: a bare Cluster gets the newest stable release
  mutate: CREATE
  object: &bare {metadata: {labels: {release.giantswarm.io/version: null, cluster-operator.giantswarm.io/version: null}}}
  expect:
    sets:
      giantswarm.cluster.default-release: {metadata: {labels: {release.giantswarm.io/version: 18.10.0}}}
      giantswarm.cluster.operator-version: {metadata: {labels: {cluster-operator.giantswarm.io/version: 5.3.0}}}
- name: without a stable release there is no default
  mutate: CREATE
  given: &no-release {newest: null, older: null}
  object: *bare
  expect: {denies: ["giantswarm.cluster.default-release metadata.labels[release.giantswarm.io/version]"]}
- name: a dry run before the Release exists only warns
  validate: CREATE
  dryRun: true
  config: &lenient {leniency: {enabled: true}}
  given: *no-release
  object: *bare
  expect: {warns: &bad-release ["giantswarm.common.release-valid metadata.labels[release.giantswarm.io/version]"]}
- name: an incomplete reference to the old API is replaced
  mutate: CREATE
  object: {spec: {infrastructureRef: {apiVersion: infrastructure.giantswarm.io/v1alpha2, name: other}}}
  expect:
    sets:
      giantswarm.cluster.infra-ref:
        spec: {infrastructureRef: {apiVersion: infrastructure.giantswarm.io/v1alpha3, kind: AWSCluster, name: demo, namespace: org-acme}}
- name: only an upgrade restores the operator version
  mutate: UPDATE
  object: {metadata: {labels: {cluster-operator.giantswarm.io/version: null}}}
- name: an upgrade from a malformed release skips only the Cilium rules
  mutate: UPDATE
  old: &malformed {metadata: {labels: {release.giantswarm.io/version: old}}}
  object: &repaired {metadata: {labels: {release.giantswarm.io/version: 19.0.0-beta1}}}
  expect: {sets: {giantswarm.cluster.operator-version: {metadata: {labels: {cluster-operator.giantswarm.io/version: 5.3.0}}}}}
- name: an update needs a version on the stored Cluster
  validate: UPDATE
  old: *malformed
  object: *repaired
  expect: {denies: *bad-release, mentions: [stored Cluster]}
- name: with leniency, a malformed release can be repaired
  validate: UPDATE
  config: *lenient
  old: *malformed
  object: *repaired
  expect: {warns: *bad-release}

- name: a new Cluster is valid, whatever it schedules
  validate: CREATE
  object: {metadata: {annotations: {alpha.giantswarm.io/update-schedule-target-time: soon, cilium.giantswarm.io/pod-cidr: any}}}
- name: a name is taken in every namespace, for Cluster API releases too
  validate: CREATE
  given: {namesake: {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, metadata: {name: demo, namespace: org-other}}}
  object: {metadata: {labels: {release.giantswarm.io/version: 25.0.0}}}
  expect: {denies: [giantswarm.cluster.unique-name metadata.name], mentions: [org-other/demo]}

# The clock stands at 01 Jan 26 00:00 UTC.
- name: an upgrade can be scheduled 16 minutes ahead
  validate: UPDATE
  object: &soonest
    metadata:
      annotations:
        alpha.giantswarm.io/update-schedule-target-time: 01 Jan 26 00:16 UTC
        alpha.giantswarm.io/update-schedule-target-release: 20.0.0
- name: a second later it cannot
  validate: UPDATE
  now: 2026-01-01T00:00:01Z
  object: *soonest
  expect: &bad-time {denies: ["giantswarm.cluster.schedule-time metadata.annotations[alpha.giantswarm.io/update-schedule-target-time]"]}
- name: an upgrade can be scheduled 4380 hours ahead
  validate: UPDATE
  object: &latest {metadata: {annotations: {alpha.giantswarm.io/update-schedule-target-time: 02 Jul 26 12:00 UTC}}}
- name: a second earlier it cannot
  validate: UPDATE
  now: 2025-12-31T23:59:59Z
  object: *latest
  expect: *bad-time
- name: a schedule in another time zone is refused
  validate: UPDATE
  object: {metadata: {annotations: {alpha.giantswarm.io/update-schedule-target-time: 02 Jan 26 12:00 CET}}}
  expect: *bad-time
- name: an unchanged schedule may lie in the past
  validate: UPDATE
  now: 2027-01-01T00:00:00Z
  old: *soonest
- name: the scheduled release must be removed when it is reached
  validate: UPDATE
  config: *lenient
  old: {metadata: {annotations: {alpha.giantswarm.io/update-schedule-target-release: 18.10.0}}}
  object: {metadata: {labels: {release.giantswarm.io/version: 18.10.0}}}
  expect: &bad-target
    denies: ["giantswarm.cluster.schedule-release metadata.annotations[alpha.giantswarm.io/update-schedule-target-release]"]
- name: the scheduled release must exist
  validate: UPDATE
  given: {unfinished: null}
  object: *soonest
  expect: *bad-target
- name: the scheduled release has no v
  validate: UPDATE
  object: {metadata: {annotations: {alpha.giantswarm.io/update-schedule-target-release: v20.0.0}}}
  expect: *bad-target

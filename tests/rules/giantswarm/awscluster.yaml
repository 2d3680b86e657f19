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
    metadata: {name: demo, namespace: org-acme, labels: {release.giantswarm.io/version: 18.2.0}}
  release:
    apiVersion: release.giantswarm.io/v1alpha1
    kind: Release
    metadata: {name: v18.2.0}
    spec: {components: [{name: aws-operator, version: 13.0.0}, {name: aws-operator, version: 13.2.4}]}
  credential: &credential
    apiVersion: v1
    kind: Secret
    metadata:
      name: acme-aws
      namespace: vault
      labels: &credential-labels {giantswarm.io/managed-by: credentiald, giantswarm.io/organization: acme}

base:
  apiVersion: infrastructure.giantswarm.io/v1alpha3
  kind: AWSCluster
  metadata:
    name: demo
    namespace: org-acme
    labels:
      giantswarm.io/cluster: demo
      giantswarm.io/organization: acme
      cluster.x-k8s.io/cluster-name: demo
      release.giantswarm.io/version: 18.2.0
      aws-operator.giantswarm.io/version: 13.2.4
  spec:
    cluster: {description: Shop, dns: {domain: shop.example.net}}
    provider:
      region: eu-west-1
      pods: {cidrBlock: 100.70.0.0/16}
      credentialSecret: {name: own, namespace: org-acme}

cases:
- name: a complete AWSCluster needs no look-up
  mutate: CREATE
  failing: [Cluster, Release, Secret]
- name: a bare AWSCluster is completed
  mutate: CREATE
  object:
    metadata:
      labels: {cluster.x-k8s.io/cluster-name: null, release.giantswarm.io/version: "", aws-operator.giantswarm.io/version: null}
    spec: null
  expect:
    sets:
      giantswarm.common.release-from-cluster: {metadata: {labels: {release.giantswarm.io/version: 18.2.0}}}
      giantswarm.common.cluster-name-label: {metadata: {labels: {cluster.x-k8s.io/cluster-name: demo}}}
      giantswarm.awscluster.operator-version: {metadata: {labels: {aws-operator.giantswarm.io/version: 13.2.4}}}
      giantswarm.awscluster.pod-cidr: {spec: {provider: {pods: {cidrBlock: 100.64.0.0/16}}}}
      giantswarm.awscluster.credential-secret: {spec: {provider: {credentialSecret: {name: acme-aws, namespace: vault}}}}
      giantswarm.awscluster.description: {spec: {cluster: {description: Unnamed cluster}}}
      giantswarm.awscluster.dns-domain: {spec: {cluster: {dns: {domain: mc.example.net}}}}
      giantswarm.awscluster.region: {spec: {provider: {region: eu-west-1}}}
- name: the pod range is set beside externalSNAT
  mutate: UPDATE
  object: {spec: {provider: {pods: {cidrBlock: null, externalSNAT: true}}}}
  expect: {sets: {giantswarm.awscluster.pod-cidr: {spec: {provider: {pods: {cidrBlock: 100.64.0.0/16}}}}}}
- name: without a cluster id no cluster-name label is written
  mutate: CREATE
  object: {metadata: {labels: {giantswarm.io/cluster: null, cluster.x-k8s.io/cluster-name: null}}}

- name: the release cannot come from a Cluster in another namespace
  mutate: CREATE
  given: {cluster: {metadata: {namespace: org-other}}}
  object: &no-release {metadata: {labels: {release.giantswarm.io/version: null, aws-operator.giantswarm.io/version: null}}}
  expect:
    denies: ["giantswarm.common.release-from-cluster metadata.labels[giantswarm.io/cluster]"]
    mentions: ['Cluster "demo" in namespace "org-acme" does not exist']
- name: the release cannot come from a Cluster that has none
  mutate: CREATE
  given: {cluster: {metadata: {labels: null}}}
  object: *no-release
  expect: {denies: ["giantswarm.common.release-from-cluster metadata.labels[release.giantswarm.io/version]"]}
- name: a Cluster that cannot be read is not a missing one
  mutate: CREATE
  failing: [Cluster]
  object: *no-release
  expect: {unavailable: [giantswarm.common.release-from-cluster]}
- name: a dry run before the Cluster exists warns once in mutation
  mutate: CREATE
  dryRun: true
  config: &lenient {leniency: {enabled: true}}
  given: {cluster: null}
  object: *no-release
  expect: {warns: ["giantswarm.common.release-from-cluster metadata.labels[giantswarm.io/cluster]"]}
- name: a dry run before the Cluster exists passes validation
  validate: CREATE
  dryRun: true
  config: *lenient
  given: {cluster: null}
  object: *no-release
  expect: {warns: ["giantswarm.common.release-valid metadata.labels[giantswarm.io/cluster]"]}
- name: a dry run does not excuse a malformed release
  validate: CREATE
  dryRun: true
  config: *lenient
  given: {cluster: null}
  object: {metadata: {labels: {release.giantswarm.io/version: v18.2.0}}}
  expect: {denies: &bad-release ["giantswarm.common.release-valid metadata.labels[release.giantswarm.io/version]"]}
- name: an update does not get its release back
  mutate: UPDATE
  object: *no-release
  expect: {denies: *bad-release}
- name: the operator version needs the Release
  mutate: CREATE
  given: {release: null}
  object: &no-operator {metadata: {labels: {aws-operator.giantswarm.io/version: null}}}
  expect:
    denies: &no-component ["giantswarm.awscluster.operator-version metadata.labels[release.giantswarm.io/version]"]
    mentions: ['Release "v18.2.0" does not exist']
- name: the operator version needs the component
  mutate: CREATE
  given: {release: {spec: {components: [{name: etcd, version: 3.5.0}]}}}
  object: *no-operator
  expect: {denies: *no-component, mentions: [has no component aws-operator]}

- name: half a credential reference is replaced whole
  mutate: UPDATE
  object: &no-credential {spec: {provider: {credentialSecret: {namespace: ""}}}}
  expect:
    sets: {giantswarm.awscluster.credential-secret: {spec: {provider: {credentialSecret: {name: acme-aws, namespace: vault}}}}}
- name: a Secret that credentiald does not manage is no credential
  mutate: CREATE
  given: {credential: {metadata: {labels: {giantswarm.io/managed-by: helm}}}}
  object: *no-credential
  expect:
    sets: &default-credential
      giantswarm.awscluster.credential-secret:
        spec: {provider: {credentialSecret: {name: credential-default, namespace: giantswarm}}}
- name: several credentials give the default and a warning
  mutate: CREATE
  given: {second: {<<: *credential, metadata: {name: acme-old, namespace: vault, labels: *credential-labels}}}
  object: *no-credential
  expect:
    sets: *default-credential
    warns: [giantswarm.awscluster.credential-secret spec.provider.credentialSecret]
    mentions: [vault/acme-aws, vault/acme-old]
- name: Secrets that cannot be read never give the default account
  mutate: CREATE
  failing: [Secret]
  object: *no-credential
  expect: {unavailable: [giantswarm.awscluster.credential-secret]}

- name: a pre-release of 11.4.0 still has a single master
  mutate: CREATE
  object: {metadata: {labels: {release.giantswarm.io/version: 11.4.0-rc1}}}
  expect:
    sets:
      giantswarm.awscluster.pre-ha-master: {spec: {provider: {master: {instanceType: m5.xlarge, availabilityZone: eu-west-1c}}}}
- name: 11.4.0 has no master
  mutate: CREATE
  object: {metadata: {labels: {release.giantswarm.io/version: 11.4.0}}}

- name: terminate-unhealthy is normalised under its own key
  mutate: UPDATE
  object: {metadata: {annotations: {alpha.node.giantswarm.io/terminate-unhealthy: ""}}}
  expect:
    sets:
      giantswarm.awscluster.terminate-unhealthy-normalise:
        metadata: {annotations: {alpha.node.giantswarm.io/terminate-unhealthy: "true"}}
- name: terminate-unhealthy is migrated on request, over what is there
  mutate: UPDATE
  config: &migrating {modes: {giantswarm.awscluster.terminate-unhealthy-migrate: enforce}}
  object:
    metadata: {annotations: {alpha.node.giantswarm.io/terminate-unhealthy: "no", node.giantswarm.io/terminate-unhealthy: "false"}}
  expect:
    sets:
      giantswarm.awscluster.terminate-unhealthy-migrate:
        metadata: {annotations: {alpha.node.giantswarm.io/terminate-unhealthy: null, node.giantswarm.io/terminate-unhealthy: "true"}}
- name: a mode for the whole pack does not start the migration
  mutate: UPDATE
  config: {modes: {giantswarm: enforce}}
  object: {metadata: {annotations: {alpha.node.giantswarm.io/terminate-unhealthy: "false"}}}
- name: terminate-unhealthy is left alone before release 15
  mutate: UPDATE
  config: *migrating
  object:
    metadata: {labels: {release.giantswarm.io/version: 14.2.0}, annotations: {alpha.node.giantswarm.io/terminate-unhealthy: "no"}}

- name: good annotations pass
  validate: CREATE
  object:
    metadata:
      annotations:
        alpha.aws.giantswarm.io/update-max-batch-size: "1.0"
        alpha.aws.giantswarm.io/update-pause-time: PT59M60S
        alpha.node.giantswarm.io/terminate-unhealthy: "false"
        alpha.cni.aws.giantswarm.io/minimum-ip-target: "+1"
        alpha.cni.aws.giantswarm.io/prefix-delegation: "true"
- name: every bad annotation is reported
  validate: UPDATE
  object:
    metadata:
      annotations:
        alpha.aws.giantswarm.io/update-max-batch-size: "5.0"
        alpha.aws.giantswarm.io/update-pause-time: PT3601S
        alpha.node.giantswarm.io/terminate-unhealthy: "True"
        alpha.cni.aws.giantswarm.io/minimum-ip-target: "0"
        alpha.cni.aws.giantswarm.io/warm-ip-target: ""
        alpha.cni.aws.giantswarm.io/prefix-delegation: "false"
    spec: {provider: {region: cn-north-1}}
  expect:
    denies:
    - giantswarm.common.max-batch-size metadata.annotations[alpha.aws.giantswarm.io/update-max-batch-size]
    - giantswarm.common.pause-time metadata.annotations[alpha.aws.giantswarm.io/update-pause-time]
    - giantswarm.awscluster.terminate-unhealthy metadata.annotations[alpha.node.giantswarm.io/terminate-unhealthy]
    - giantswarm.awscluster.cni-ip-targets metadata.annotations[alpha.cni.aws.giantswarm.io/minimum-ip-target]
    - giantswarm.awscluster.cni-ip-targets metadata.annotations[alpha.cni.aws.giantswarm.io/warm-ip-target]
    - giantswarm.awscluster.cni-prefix-delegation metadata.annotations[alpha.cni.aws.giantswarm.io/prefix-delegation]
- name: a stored bad pause time only warns, even without leniency
  validate: UPDATE
  old: {metadata: {annotations: {alpha.aws.giantswarm.io/update-pause-time: PT1.5H}}}
  expect: {warns: ["giantswarm.common.pause-time metadata.annotations[alpha.aws.giantswarm.io/update-pause-time]"]}
- name: an operator label may be absent but not empty
  validate: CREATE
  object: {metadata: {labels: {aws-operator.giantswarm.io/version: null, cluster-operator.giantswarm.io/version: ""}}}
  expect: {denies: ["giantswarm.common.operator-versions metadata.labels[cluster-operator.giantswarm.io/version]"]}

- name: the organization is found by its normalised name
  validate: CREATE
  object: {metadata: {labels: {giantswarm.io/organization: ACME}}}
- name: the namespace must be the organization's
  validate: CREATE
  object: {metadata: {namespace: default}}
  expect: {denies: [giantswarm.common.org-namespace metadata.namespace], mentions: ['"org-acme"', '"default"']}
- name: any namespace will do before release 16
  validate: CREATE
  object: {metadata: {namespace: default, labels: {release.giantswarm.io/version: 16.0.0-beta1}}}
- name: a missing organization label is reported once
  validate: CREATE
  object: {metadata: {labels: {giantswarm.io/organization: null}}}
  expect: {denies: ["giantswarm.common.org-namespace metadata.labels[giantswarm.io/organization]"]}
- name: an organization label of punctuation names nothing
  validate: UPDATE
  object: {metadata: {labels: {giantswarm.io/organization: _}}}
  expect: {denies: &no-organization ["giantswarm.common.org-exists metadata.labels[giantswarm.io/organization]"]}
- name: the Organization must exist
  validate: UPDATE
  given: {organization: null}
  expect: {denies: *no-organization}
- name: with leniency, a cluster that lost its Organization stays editable
  validate: UPDATE
  config: *lenient
  given: {organization: null}
  object: {spec: {cluster: {description: Renamed}}}
  expect: {warns: *no-organization}

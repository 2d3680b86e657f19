config:
  policy:
  - namespaces: [live-*]
    requiredTags: [team, billing.example.com/id]
    regions: [eu-*, us-east-1]
    instanceTypes: [m7i.*, t3.micro]
    message: |
      Ask in
      the platform channel.

base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSCluster
  metadata: {name: shop, namespace: live-shop}
  spec: {region: eu-north-1, additionalTags: {team: shop, billing.example.com/id: "12"}}

cases:
- {name: a cluster within the limits, validate: CREATE}
- name: every violation is listed, with the policy's message
  validate: CREATE
  object: {spec: &wrong {region: ap-south-1, additionalTags: {team: null}, bastion: {instanceType: p5.48xlarge}}}
  expect:
    denies: &all-three
    - policy.required-tags spec.additionalTags.team
    - policy.regions spec.region
    - policy.instance-types spec.bastion.instanceType
    mentions: ['"ap-south-1" is not allowed: the policy limits regions to eu-*, us-east-1', Ask in the platform channel.]
- name: an EKS control plane is held to the same
  validate: CREATE
  object: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane, spec: *wrong}
  expect: {denies: *all-three}
- name: so is an older version
  validate: CREATE
  object: {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, spec: *wrong}
  expect: {denies: *all-three}
- name: another namespace is not
  validate: CREATE
  object: {metadata: {namespace: not-live-shop}, spec: *wrong}
- name: a blank tag and an unset region are violations
  validate: CREATE
  object: {spec: {region: null, additionalTags: {team: " "}}}
  expect: {denies: [policy.required-tags spec.additionalTags.team, policy.regions spec.region]}
- name: a list that is absent or empty sets no limit
  validate: CREATE
  config: {policy: [{regions: [], requiredTags: [team]}]}
  object: {spec: {region: null, bastion: {instanceType: p5.48xlarge}}}
- name: every entry that matches applies
  validate: CREATE
  config: {policy: [{regions: [eu-*]}, {namespaces: [live-sho?], regions: [eu-west-1]}, {namespaces: [lab], regions: [us-*]}]}
  expect: {denies: [policy.regions spec.region], mentions: [to eu-west-1]}
- name: a bastion's default type may be allowed
  validate: CREATE
  object: {spec: {bastion: {enabled: true}}}
- name: or not
  validate: CREATE
  object: {spec: {region: us-east-1, bastion: {enabled: true}}}
  expect: {denies: [policy.instance-types spec.bastion.instanceType], mentions: [which means t2.micro]}

- name: a cluster that predates the policy can be edited
  validate: UPDATE
  config: &lenient {leniency: {enabled: true}}
  old: {spec: *wrong}
  object: {spec: {sshKeyName: new}}
  expect: {warns: *all-three}
- name: but gains no new violation
  validate: UPDATE
  config: *lenient
  old: {spec: *wrong}
  object: {spec: {bastion: {instanceType: p4d.24xlarge}, additionalTags: {billing.example.com/id: null}}}
  expect:
    denies:
    - policy.instance-types spec.bastion.instanceType
    - policy.required-tags spec.additionalTags[billing.example.com/id]
    warns: [policy.required-tags spec.additionalTags.team, policy.regions spec.region]

- name: a cluster template that a class patches only warns
  validate: CREATE
  given: &classes
    class:
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: ClusterClass
      metadata: {name: standard, namespace: live-shop}
      spec:
        infrastructure: {ref: {kind: AWSClusterTemplate, name: shop}}
        controlPlane: {ref: {kind: AWSManagedControlPlaneTemplate, name: shop}}
        patches:
        - definitions:
          - selector: {kind: AWSClusterTemplate, matchResources: {infrastructureCluster: true}}
          - selector: {kind: AWSManagedControlPlaneTemplate, matchResources: {controlPlane: true}}
  object: &cluster-template {kind: AWSClusterTemplate, spec: {template: {spec: *wrong}}}
  expect: &template-warnings
    warns: &both [policy.regions spec.template.spec.region, policy.instance-types spec.template.spec.bastion.instanceType]
- name: so does a control plane template
  validate: CREATE
  given: *classes
  object: &control-plane-template
    apiVersion: controlplane.cluster.x-k8s.io/v1beta2
    kind: AWSManagedControlPlaneTemplate
    spec: {template: {spec: *wrong}}
  expect: *template-warnings
- {name: a cluster template of no class is refused, validate: CREATE, object: *cluster-template, expect: {denies: *both}}
- {name: so is such a control plane template, validate: CREATE, object: *control-plane-template, expect: {denies: *both}}
- name: a cluster that is made from one is refused
  validate: CREATE
  object: {metadata: {annotations: {cluster.x-k8s.io/cloned-from-name: standard}}, spec: *wrong}
  expect: {denies: *all-three}

- name: Giant Swarm's cluster keeps its values elsewhere, and has no tags
  validate: CREATE
  object:
    apiVersion: infrastructure.giantswarm.io/v1alpha3
    spec: {additionalTags: null, provider: {region: ap-south-1, master: {instanceType: m5.xlarge}}}
  expect: {denies: [policy.regions spec.provider.region, policy.instance-types spec.provider.master.instanceType]}
- name: it needs no master
  validate: CREATE
  object: {apiVersion: infrastructure.giantswarm.io/v1alpha3, spec: {provider: {region: eu-west-1}}}

config: {policy: [{instanceTypes: [m7i.*, c7g.large]}]}

base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSMachine
  metadata: {name: web, namespace: shop}

cases:
- {name: an allowed machine, validate: CREATE, object: {spec: {instanceType: m7i.large}}}
- name: a pattern matches the whole type
  validate: CREATE
  object: {spec: &wrong {instanceType: m7i-flex.large}}
  expect: &refused {denies: [policy.instance-types spec.instanceType]}
- name: a machine that is made from a template only warns
  validate: CREATE
  object: {metadata: {annotations: {cluster.x-k8s.io/cloned-from-name: web}}, spec: *wrong}
  expect: &warned {warns: [policy.instance-types spec.instanceType]}
- name: so does one that a pool makes
  validate: CREATE
  object: {metadata: {ownerReferences: [{kind: AWSMachinePool, name: web}]}, spec: *wrong}
  expect: *warned
- name: every machine is owned by a Machine, so that is no excuse
  validate: CREATE
  object: {metadata: {ownerReferences: [{kind: Machine, name: web}]}, spec: *wrong}
  expect: *refused

- name: a pool's launch template and each override are checked
  validate: CREATE
  object:
    kind: AWSMachinePool
    spec: {awsLaunchTemplate: *wrong, mixedInstancesPolicy: {overrides: [{instanceType: c7g.large}, *wrong]}}
  expect:
    denies:
    - policy.instance-types spec.awsLaunchTemplate.instanceType
    - policy.instance-types spec.mixedInstancesPolicy.overrides[1].instanceType
- name: overrides stand in for the launch template's type
  validate: CREATE
  object: {kind: AWSMachinePool, spec: {mixedInstancesPolicy: {overrides: [{instanceType: c7g.large}]}}}
- name: a pool needs one or the other
  validate: CREATE
  object: {kind: AWSMachinePool}
  expect: &refused-template {denies: [policy.instance-types spec.awsLaunchTemplate.instanceType]}

- name: a managed pool's own type is checked
  validate: CREATE
  object: {kind: AWSManagedMachinePool, spec: *wrong}
  expect: *refused
- name: so is its launch template's
  validate: CREATE
  object: {kind: AWSManagedMachinePool, spec: {instanceType: m7i.large, awsLaunchTemplate: *wrong}}
  expect: *refused-template
- name: one of them is enough
  validate: CREATE
  object: {kind: AWSManagedMachinePool, spec: {awsLaunchTemplate: {instanceType: m7i.large}}}
- name: with neither, the type that EKS picks is judged
  validate: CREATE
  object: {kind: AWSManagedMachinePool}
  expect: {denies: [policy.instance-types spec.instanceType], mentions: [which means t3.medium]}

- name: Giant Swarm's control plane
  validate: CREATE
  object: {apiVersion: infrastructure.giantswarm.io/v1alpha3, kind: AWSControlPlane, spec: *wrong}
  expect: *refused
- name: Giant Swarm's workers
  validate: CREATE
  object: {apiVersion: infrastructure.giantswarm.io/v1alpha3, kind: AWSMachineDeployment, spec: {provider: {worker: *wrong}}}
  expect: {denies: [policy.instance-types spec.provider.worker.instanceType]}

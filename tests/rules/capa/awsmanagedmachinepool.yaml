base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSManagedMachinePool
  metadata: {name: prod, namespace: team}
  spec:
    eksNodegroupName: workers
    amiType: AL2023_x86_64_STANDARD
    capacityType: onDemand
    updateConfig: {maxUnavailable: 2}
    scaling: {minSize: 1, maxSize: 3}

cases:
- name: a complete pool is left alone
  mutate: CREATE
- name: a bare one gets its name and update limit
  mutate: CREATE
  object: {spec: {eksNodegroupName: null, updateConfig: null}}
  expect:
    sets:
      capa.awsmanagedmachinepool.default-name: {spec: {eksNodegroupName: team_prod}}
      capa.awsmanagedmachinepool.default-update-config: {spec: {updateConfig: {maxUnavailable: 1}}}
- name: a taint needs no value
  mutate: CREATE
  object: {spec: {taints: [{key: gpu, effect: no-schedule}]}}
  expect:
    sets:
      capa.common.required-zeros: {spec: {taints: [{key: gpu, effect: no-schedule, value: ""}]}}

- name: a pool that scales to zero passes
  validate: CREATE
  object:
    spec:
      scaling: {minSize: 0, maxSize: 0}
      lifecycleHooks: [{name: drain, lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING", heartbeatTimeout: 48h}]
- name: it has a name and an update limit
  validate: CREATE
  object: {spec: {eksNodegroupName: "", updateConfig: {maxUnavailable: null}}}
  expect:
    denies:
    - capa.awsmanagedmachinepool.name-required spec.eksNodegroupName
    - capa.awsmanagedmachinepool.update-config spec.updateConfig
- name: but not two limits
  validate: CREATE
  object: {spec: {updateConfig: {maxUnavailablePercentage: 10}}}
  expect: {denies: [capa.awsmanagedmachinepool.update-config spec.updateConfig]}
- name: no size is negative
  validate: CREATE
  object: {spec: {scaling: {minSize: -1}}}
  expect: {denies: [capa.awsmanagedmachinepool.scaling spec.scaling.minSize]}
- name: a stored pool with crossed sizes can still be edited
  validate: UPDATE
  config: {leniency: {enabled: true}}
  old: {spec: {scaling: {minSize: 4}}}
  object: {spec: {labels: {tier: gold}}}
  expect: {warns: [capa.awsmanagedmachinepool.scaling spec.scaling.maxSize]}
- name: but not crossed further
  validate: UPDATE
  config: {leniency: {enabled: true}}
  old: {spec: {scaling: {minSize: 4}}}
  object: {spec: {scaling: {minSize: 5}}}
  expect: {denies: [capa.awsmanagedmachinepool.scaling spec.scaling.maxSize]}
- name: public access has no sources
  validate: CREATE
  object: {spec: {remoteAccess: {public: true, sourceSecurityGroups: [sg-1]}}}
  expect: {denies: [capa.awsmanagedmachinepool.remote-access spec.remoteAccess.sourceSecurityGroups]}
- name: a launch template holds the type and the disk, and no profile
  validate: CREATE
  object: {spec: {instanceType: "", diskSize: 0, awsLaunchTemplate: {iamInstanceProfile: nodes}}}
  expect:
    denies:
    - capa.awsmanagedmachinepool.launch-template spec.instanceType
    - capa.awsmanagedmachinepool.launch-template spec.diskSize
    - capa.awsmanagedmachinepool.launch-template spec.awsLaunchTemplate.iamInstanceProfile
- name: hooks are checked
  validate: CREATE
  object:
    spec:
      lifecycleHooks: [{name: "", lifecycleTransition: "autoscaling:EC2_INSTANCE_TERMINATING", heartbeatTimeout: 1d}]
  expect:
    denies:
    - capa.awsmanagedmachinepool.lifecycle-hooks spec.lifecycleHooks[0].name
    - capa.awsmanagedmachinepool.duration-syntax spec.lifecycleHooks[0].heartbeatTimeout

- name: the role can be filled in, and the launch template edited
  validate: UPDATE
  old: {spec: {awsLaunchTemplate: {name: workers}}}
  object: {spec: {roleName: nodes, subnetIDs: [], awsLaunchTemplate: {instanceType: m6i.large}}}
- name: each fixed field is named
  validate: UPDATE
  old: {spec: {remoteAccess: {}, awsLaunchTemplate: {}}}
  object:
    spec:
      capacityType: spot
      subnetIDs: [subnet-a]
      remoteAccess: {sshKeyName: ""}
      awsLaunchTemplate: {name: workers}
  expect:
    denies:
    - capa.awsmanagedmachinepool.immutable spec.capacityType
    - capa.awsmanagedmachinepool.immutable spec.subnetIDs
    - capa.awsmanagedmachinepool.immutable spec.remoteAccess.sshKeyName
    - capa.awsmanagedmachinepool.immutable spec.awsLaunchTemplate.name
- name: even an empty capacity type is fixed
  validate: UPDATE
  old: {spec: {capacityType: ""}}
  object: {spec: {capacityType: spot}}
  expect: {denies: [capa.awsmanagedmachinepool.immutable spec.capacityType]}
- name: a launch template cannot appear
  validate: UPDATE
  object: {spec: {awsLaunchTemplate: {name: workers}}}
  expect: {denies: [capa.awsmanagedmachinepool.immutable spec.awsLaunchTemplate]}

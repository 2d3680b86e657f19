base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSMachinePool
  metadata: {name: prod, namespace: team}
  spec:
    minSize: 1
    maxSize: 3
    defaultCoolDown: 90s
    defaultInstanceWarmup: -1s
    awsLaunchTemplate: {instanceType: m6i.large}

cases:
- name: durations keep their spelling
  mutate: CREATE
- name: less than a second is no duration at all
  mutate: CREATE
  object: {spec: {defaultCoolDown: -999ms, defaultInstanceWarmup: null}}
  expect:
    sets:
      capa.awsmachinepool.default-cooldown: {spec: {defaultCoolDown: 5m0s}}
      capa.awsmachinepool.default-warmup: {spec: {defaultInstanceWarmup: 5m0s}}
- name: a bad duration is left to validation
  mutate: CREATE
  object: {spec: {defaultCoolDown: ""}}
- name: Ignition in S3 gets a version
  mutate: CREATE
  object: {spec: {ignition: {storageType: ClusterObjectStore}}}
  expect:
    sets:
      capa.awsmachinepool.default-ignition: {spec: {ignition: {version: "2.3"}}}
- name: an empty storage type means user data
  mutate: CREATE
  object: {spec: {ignition: {storageType: ""}}}
  expect:
    sets:
      capa.awsmachinepool.default-ignition: {spec: {ignition: {storageType: UnencryptedUserData}}}
- name: the launch template gets its zero
  mutate: CREATE
  object: {spec: {awsLaunchTemplate: null}}
  expect:
    sets:
      capa.common.required-zeros: {spec: {awsLaunchTemplate: {}}}

- name: a sound pool passes
  validate: CREATE
  object:
    spec:
      refreshPreferences: {minHealthyPercentage: 0, maxHealthyPercentage: 100}
      subnets: [{id: subnet-a}, {}]
      awsLaunchTemplate: {marketType: Spot, spotMarketOptions: {}}
- name: durations parse, and the cooldown is not negative
  validate: CREATE
  object: {spec: {defaultCoolDown: -1s, defaultInstanceWarmup: "300"}}
  expect:
    denies:
    - capa.awsmachinepool.cooldown spec.defaultCoolDown
    - capa.awsmachinepool.duration-syntax spec.defaultInstanceWarmup
- name: even empty filters clash with an id
  validate: UPDATE
  object:
    spec:
      subnets: [{id: subnet-a, filters: []}]
      awsLaunchTemplate: {additionalSecurityGroups: [{id: sg-1, filters: []}]}
  expect:
    denies:
    - capa.awsmachinepool.subnets spec.subnets[0].filters
    - capa.awsmachinepool.security-groups spec.awsLaunchTemplate.additionalSecurityGroups[0]
- name: volumes are checked
  validate: CREATE
  object:
    spec:
      awsLaunchTemplate:
        rootVolume: {size: 50, type: gp3, throughput: 2001}
        nonRootVolumes: [{size: 50, type: gp3, throughput: -1}]
  expect:
    denies:
    - capa.awsmachinepool.root-volume spec.awsLaunchTemplate.rootVolume.throughput
    - capa.awsmachinepool.non-root-volumes spec.awsLaunchTemplate.nonRootVolumes[0].throughput
    - capa.awsmachinepool.non-root-volumes spec.awsLaunchTemplate.nonRootVolumes[0].deviceName
- name: a mixed pool has its own share of Spot
  validate: UPDATE
  object: {spec: {mixedInstancesPolicy: {}, awsLaunchTemplate: {spotMarketOptions: {}}}}
  expect: {denies: [capa.awsmachinepool.spot-mixed spec.awsLaunchTemplate.spotMarketOptions]}
- name: a reservation is not Spot
  validate: CREATE
  object:
    spec:
      awsLaunchTemplate:
        marketType: Spot
        spotMarketOptions: {}
        capacityReservationId: cr-1
        capacityReservationPreference: None
  expect:
    denies:
    - capa.awsmachinepool.market-type spec.awsLaunchTemplate.marketType
    - capa.awsmachinepool.capacity-reservation spec.awsLaunchTemplate.spotMarketOptions
    - capa.awsmachinepool.capacity-reservation spec.awsLaunchTemplate.capacityReservationPreference
- name: a refresh maximum needs a minimum
  validate: CREATE
  object: {spec: {refreshPreferences: {maxHealthyPercentage: 100}}}
  expect: {denies: [capa.awsmachinepool.refresh spec.refreshPreferences.maxHealthyPercentage]}
- name: within 100 of it
  validate: CREATE
  object: {spec: {refreshPreferences: {minHealthyPercentage: 49, maxHealthyPercentage: 150}}}
  expect:
    denies: [capa.awsmachinepool.refresh spec.refreshPreferences.maxHealthyPercentage]
    mentions: [minHealthyPercentage of 49]
- name: each fault of a hook is named
  validate: CREATE
  object:
    spec:
      lifecycleHooks: [{name: drain, lifecycleTransition: stop, defaultResult: WAIT, roleARN: "", heartbeatTimeout: 29.9s}]
  expect:
    denies:
    - capa.awsmachinepool.lifecycle-hooks spec.lifecycleHooks[0].notificationTargetARN
    - capa.awsmachinepool.lifecycle-hooks spec.lifecycleHooks[0].lifecycleTransition
    - capa.awsmachinepool.lifecycle-hooks spec.lifecycleHooks[0].defaultResult
    - capa.awsmachinepool.lifecycle-hooks spec.lifecycleHooks[0].heartbeatTimeout
- name: Ignition needs its gate
  validate: CREATE
  object: {spec: {ignition: {}}}
  expect: {denies: [capa.awsmachinepool.ignition-gate spec.ignition]}

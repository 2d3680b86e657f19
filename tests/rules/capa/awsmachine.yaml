base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSMachine
  metadata: {name: prod, namespace: team}
  spec:
    instanceType: m6i.large
    hostAffinity: default
    cloudInit: {secureSecretsBackend: secrets-manager}

cases:
- name: a complete machine is left alone
  mutate: CREATE
- name: bootstrap data goes to Secrets Manager
  mutate: CREATE
  object: {spec: {cloudInit: null}}
  expect:
    sets:
      capa.awsmachine.default-secrets-backend: {spec: {cloudInit: {secureSecretsBackend: secrets-manager}}}
- name: unless that is skipped
  mutate: CREATE
  object: {spec: {cloudInit: {secureSecretsBackend: null, insecureSkipSecretsManager: true}}}
- name: a filter's name gets its zero
  mutate: CREATE
  object: {spec: {subnet: {filters: [{values: [a]}]}}}
  expect:
    sets:
      capa.common.required-zeros: {spec: {subnet: {filters: [{values: [a], name: ""}]}}}

- name: a sound machine passes
  validate: CREATE
  object:
    spec:
      rootVolume: {size: 50, type: gp3, throughput: 125}
      nonRootVolumes: [{size: 50, type: io2, iops: 3000, deviceName: /dev/sdb}]
      additionalSecurityGroups: [{id: sg-1, filters: []}]
- name: skipping the secret store rules out a backend
  validate: CREATE
  object: {spec: {cloudInit: {insecureSkipSecretsManager: true}}}
  expect: {denies: [capa.awsmachine.cloud-init-insecure spec.cloudInit.secureSecretsBackend]}
- name: a secret prefix needs its count
  validate: CREATE
  object: {spec: {cloudInit: {secretPrefix: boot}}}
  expect: {denies: [capa.awsmachine.cloud-init-secret-pair spec.cloudInit.secretCount]}
- name: Ignition needs its gate, and replaces cloud-init
  validate: CREATE
  object: {spec: {ignition: {version: "3.4"}}}
  expect: {denies: [capa.awsmachine.ignition-gate spec.ignition, capa.awsmachine.ignition-cloud-init spec.cloudInit]}
- name: each fault of a volume is named
  validate: CREATE
  object: {spec: {nonRootVolumes: [{size: 50, type: io1, throughput: 200}]}}
  expect:
    denies:
    - capa.awsmachine.volume-iops spec.nonRootVolumes[0].iops
    - capa.awsmachine.volume-throughput spec.nonRootVolumes[0].throughput
    - capa.awsmachine.volume-device-name spec.nonRootVolumes[0].deviceName
- name: a security group is found in one way
  validate: CREATE
  object: {spec: {additionalSecurityGroups: [{id: "", filters: [{name: "tag:role", values: [node]}]}]}}
  expect:
    denies:
    - capa.awsmachine.security-group-ref spec.additionalSecurityGroups[0]
- name: a dedicated host passes
  validate: CREATE
  object: {spec: {tenancy: host, hostAffinity: host, dynamicHostAllocation: {}}}
- name: a host is named or allocated, with the tenancy and affinity for it
  validate: CREATE
  object: {spec: {hostID: h-0123456789abcdef0, dynamicHostAllocation: {}}}
  expect:
    denies:
    - capa.awsmachine.host-exclusive spec.hostID
    - capa.awsmachine.host-exclusive spec.dynamicHostAllocation
    - capa.awsmachine.host-tenancy spec.hostID
    - capa.awsmachine.host-tenancy spec.dynamicHostAllocation
    - capa.awsmachine.dynamic-host-affinity spec.dynamicHostAllocation
- name: affinity to a host needs one
  validate: CREATE
  object: {spec: {hostAffinity: host}}
  expect: {denies: [capa.awsmachine.host-affinity spec.hostAffinity]}
- name: the root volume's throughput has a floor
  validate: CREATE
  object: {spec: {rootVolume: {size: 50, type: gp3, throughput: 124}}}
  expect: {denies: [capa.awsmachine.volume-throughput spec.rootVolume.throughput]}
- name: a public pool needs a public IP, and a fallback order a pool
  validate: CREATE
  object: {spec: {elasticIpPool: {publicIpv4PoolFallbackOrder: none}}}
  expect:
    denies:
    - capa.awsmachine.elastic-ip-pool spec.elasticIpPool
    - capa.awsmachine.elastic-ip-pool spec.elasticIpPool.publicIpv4PoolFallbackOrder
- name: a Capacity Block is reserved and not Spot
  validate: CREATE
  object: {spec: {marketType: CapacityBlock, spotMarketOptions: {}}}
  expect:
    denies: [capa.awsmachine.market-type spec.marketType, capa.awsmachine.market-type spec.capacityReservationId]
- name: a reservation is not optional once it is named
  validate: CREATE
  object: {spec: {capacityReservationId: cr-1, capacityReservationPreference: Open}}
  expect: {denies: [capa.awsmachine.capacity-reservation spec.capacityReservationPreference]}
- name: Spot cannot insist on a reservation
  validate: CREATE
  object: {spec: {marketType: Spot, capacityReservationPreference: CapacityReservationsOnly}}
  expect: {denies: [capa.awsmachine.capacity-reservation spec.capacityReservationPreference]}

- name: the controller's and the live fields can change
  validate: UPDATE
  old: {spec: {privateDnsName: {}, ami: {}}}
  object:
    spec:
      providerID: aws:///eu-west-1a/i-1
      instanceID: i-1
      additionalTags: {owner: data}
      additionalSecurityGroups: [{id: sg-1}]
      cloudInit: {secretPrefix: boot, secretCount: 2}
      privateDnsName: {enableResourceNameDnsARecord: true}
- name: the others cannot
  validate: UPDATE
  object: {spec: {instanceType: m6i.xlarge, publicIP: false, privateDnsName: {enableResourceNameDnsARecord: true}}}
  expect:
    denies:
    - capa.awsmachine.immutable spec.instanceType
    - capa.awsmachine.immutable spec.publicIP
    - capa.awsmachine.immutable spec.privateDnsName
- name: a stored affinity without tenancy passes
  validate: UPDATE
  old: {spec: {hostAffinity: host}}
  object: {spec: {instanceID: i-1}}

base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSMachineTemplate
  metadata: {name: prod, namespace: team}
  spec:
    template:
      spec:
        instanceType: m6i.large
        hostAffinity: default
        cloudInit: {secureSecretsBackend: secrets-manager}

cases:
- name: a sound machine passes
  validate: CREATE
  object:
    spec:
      template:
        spec:
          rootVolume: {size: 50, type: gp3, throughput: 125}
          nonRootVolumes: [{size: 50, type: io2, iops: 3000, deviceName: /dev/sdb}]
          additionalSecurityGroups: [{id: sg-1, filters: []}]
- name: skipping the secret store rules out a backend
  validate: CREATE
  object: {spec: {template: {spec: {cloudInit: {insecureSkipSecretsManager: true}}}}}
  expect: {denies: [capa.awsmachinetemplate.cloud-init-insecure spec.template.spec.cloudInit.secureSecretsBackend]}
- name: a secret prefix needs its count
  validate: CREATE
  object: {spec: {template: {spec: {cloudInit: {secretPrefix: boot}}}}}
  expect:
    denies:
    - capa.awsmachinetemplate.cloud-init-secret-pair spec.template.spec.cloudInit.secretCount
    - capa.awsmachinetemplate.instance-fields spec.template.spec.cloudInit.secretPrefix
- name: Ignition needs its gate, and replaces cloud-init
  validate: CREATE
  object: {spec: {template: {spec: {ignition: {version: "3.4"}}}}}
  expect:
    denies:
    - capa.awsmachinetemplate.ignition-gate spec.template.spec.ignition
    - capa.awsmachinetemplate.ignition-cloud-init spec.template.spec.cloudInit
- name: each fault of a volume is named
  validate: CREATE
  object: {spec: {template: {spec: {nonRootVolumes: [{size: 50, type: io1, throughput: 200}]}}}}
  expect:
    denies:
    - capa.awsmachinetemplate.volume-iops spec.template.spec.nonRootVolumes[0].iops
    - capa.awsmachinetemplate.volume-throughput spec.template.spec.nonRootVolumes[0].throughput
    - capa.awsmachinetemplate.volume-device-name spec.template.spec.nonRootVolumes[0].deviceName
- name: a security group is found in one way
  validate: CREATE
  object:
    spec:
      template:
        spec:
          additionalSecurityGroups: [{id: "", filters: [{name: "tag:role", values: [node]}]}]
  expect:
    denies:
    - capa.awsmachinetemplate.security-group-ref spec.template.spec.additionalSecurityGroups[0]
- name: a dedicated host passes
  validate: CREATE
  object: {spec: {template: {spec: {tenancy: host, hostAffinity: host, dynamicHostAllocation: {}}}}}
- name: a host is named or allocated, with the tenancy and affinity for it
  validate: CREATE
  object: {spec: {template: {spec: {hostID: h-0123456789abcdef0, dynamicHostAllocation: {}}}}}
  expect:
    denies:
    - capa.awsmachinetemplate.host-exclusive spec.template.spec.hostID
    - capa.awsmachinetemplate.host-exclusive spec.template.spec.dynamicHostAllocation
    - capa.awsmachinetemplate.host-tenancy spec.template.spec.hostID
    - capa.awsmachinetemplate.host-tenancy spec.template.spec.dynamicHostAllocation
    - capa.awsmachinetemplate.dynamic-host-affinity spec.template.spec.dynamicHostAllocation
- name: affinity to a host needs one
  validate: CREATE
  object: {spec: {template: {spec: {hostAffinity: host}}}}
  expect:
    denies:
    - capa.awsmachinetemplate.host-affinity spec.template.spec.hostAffinity
    - capa.awsmachinetemplate.host-required spec.template.spec.hostID
- name: the root volume's throughput has no floor
  validate: CREATE
  object: {spec: {template: {spec: {rootVolume: {size: 50, type: gp3, throughput: 0}}}}}
- name: even an empty provider id belongs to one instance
  validate: CREATE
  object: {spec: {template: {spec: {providerID: "", instanceID: i-1}}}}
  expect: {denies: [capa.awsmachinetemplate.instance-fields spec.template.spec.providerID]}

- name: metadata options can be added
  validate: UPDATE
  object: {spec: {template: {spec: {instanceMetadataOptions: {httpTokens: required}, networkInterfaces: []}}}}
- name: but not changed
  validate: UPDATE
  old: {spec: {template: {spec: {instanceMetadataOptions: {httpTokens: required}}}}}
  object: {spec: {template: {spec: {instanceMetadataOptions: {httpTokens: optional}}}}}
  expect: {denies: [capa.awsmachinetemplate.immutable spec.template.spec.instanceMetadataOptions.httpTokens]}
- name: a topology dry run is exempt
  validate: UPDATE
  dryRun: true
  object:
    metadata: {annotations: {topology.cluster.x-k8s.io/dry-run: ""}}
    spec:
      template:
        spec:
          instanceType: m6i.xlarge
- name: the annotation alone is not
  validate: UPDATE
  object:
    metadata: {annotations: {topology.cluster.x-k8s.io/dry-run: ""}}
    spec:
      template:
        spec:
          instanceType: m6i.xlarge
  expect: {denies: [capa.awsmachinetemplate.immutable spec.template.spec.instanceType]}
- name: nor is a dry run alone
  validate: UPDATE
  dryRun: true
  object: {spec: {template: {spec: {additionalTags: {owner: data}}}}}
  expect: {denies: [capa.awsmachinetemplate.immutable spec.template.spec.additionalTags.owner]}

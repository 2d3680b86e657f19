base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSClusterTemplate
  metadata: {name: prod, namespace: team}
  spec:
    template:
      spec:
        region: eu-west-1
        identityRef: {kind: AWSClusterRoleIdentity, name: team}
        bastion: {allowedCIDRBlocks: [192.0.2.0/24]}
        network: {cni: {}, vpc: {cidrBlock: 10.0.0.0/16}}
        controlPlaneLoadBalancer: {scheme: internet-facing, loadBalancerType: nlb, healthCheckProtocol: TCP}

cases:
- name: defaults go under the template
  mutate: CREATE
  object: {spec: {template: {spec: {bastion: null}}}}
  expect:
    sets:
      capa.common.default-bastion: {spec: {template: {spec: {bastion: {allowedCIDRBlocks: [0.0.0.0/0, "::/0"]}}}}}
- name: tags and the network are left to the cluster
  validate: CREATE
  object: {spec: {template: {spec: {additionalTags: {"aws:a": b}, network: {vpc: {cidrBlock: none}}}}}}
- name: the key name is checked
  validate: CREATE
  object: {spec: {template: {spec: {sshKeyName: " ops"}}}}
  expect: {denies: [capa.common.ssh-key-name spec.template.spec.sshKeyName]}
- name: another spelling is no change
  validate: UPDATE
  old:
    spec:
      template:
        spec:
          s3Bucket: {name: boot, presignedURLDuration: 1h0m0s}
          controlPlaneEndpoint: {host: "", port: 0}
  object:
    spec:
      template:
        spec:
          s3Bucket: {presignedURLDuration: 60m}
          additionalTags: {}
          controlPlaneEndpoint: null
- name: an empty pointer is a change
  validate: UPDATE
  object: {spec: {template: {spec: {sshKeyName: "", network: {vpc: {ipv6: {}}}}}}}
  expect:
    denies:
    - capa.awsclustertemplate.immutable spec.template.spec.sshKeyName
    - capa.awsclustertemplate.immutable spec.template.spec.network.vpc.ipv6
- name: a topology dry run is not exempt
  validate: UPDATE
  dryRun: true
  object:
    metadata: {annotations: {topology.cluster.x-k8s.io/dry-run: ""}}
    spec:
      template:
        spec:
          region: us-east-1
  expect: {denies: [capa.awsclustertemplate.immutable spec.template.spec.region]}
- name: the template's metadata is fixed too
  validate: UPDATE
  object: {spec: {template: {metadata: {labels: {tier: gold}}}}}
  expect: {denies: [capa.awsclustertemplate.immutable spec.template.metadata.labels.tier]}

base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSCluster
  metadata: {name: prod, namespace: team}
  spec:
    region: eu-west-1
    identityRef: {kind: AWSClusterRoleIdentity, name: team}
    bastion: {allowedCIDRBlocks: [192.0.2.0/24]}
    network: {cni: {}, vpc: {cidrBlock: 10.0.0.0/16}}
    controlPlaneLoadBalancer: {scheme: internet-facing, loadBalancerType: nlb, healthCheckProtocol: TCP}

cases:
- name: a complete cluster is left alone
  mutate: CREATE
- name: a bare cluster gets every default
  mutate: CREATE
  object: {spec: {identityRef: null, bastion: null, network: null, controlPlaneLoadBalancer: null}}
  expect:
    sets:
      capa.common.default-identity-ref: {spec: {identityRef: {kind: AWSClusterControllerIdentity, name: default}}}
      capa.common.default-cni:
        spec:
          network:
            cni:
              cniIngressRules:
              - {description: bgp (calico), protocol: tcp, fromPort: 179, toPort: 179}
              - {description: IP-in-IP (calico), protocol: "4", fromPort: -1, toPort: 65535}
      capa.common.default-vpc: {spec: {network: {vpc: {}}}}
      capa.common.default-bastion: {spec: {bastion: {allowedCIDRBlocks: [0.0.0.0/0, "::/0"]}}}
      capa.common.default-load-balancer:
        spec: {controlPlaneLoadBalancer: {scheme: internet-facing, loadBalancerType: classic}}
- name: a bastion without ingress gets no blocks
  mutate: UPDATE
  object: {spec: {bastion: {allowedCIDRBlocks: null, disableIngressRules: true}}}
- name: an empty load balancer type, which the CRD refuses, is filled in
  mutate: CREATE
  object:
    spec:
      controlPlaneLoadBalancer: {loadBalancerType: ""}
      secondaryControlPlaneLoadBalancer: {loadBalancerType: ""}
  expect:
    sets:
      capa.common.default-load-balancer:
        spec:
          controlPlaneLoadBalancer: {loadBalancerType: classic}
          secondaryControlPlaneLoadBalancer: {loadBalancerType: nlb}
- name: required fields get their zeros, in objects that exist
  mutate: CREATE
  object:
    spec:
      controlPlaneEndpoint: {host: api.example.com}
      network: {subnets: [{isPublic: true}], additionalNodeIngressRules: [{protocol: tcp, toPort: 22}]}
  expect:
    sets:
      capa.common.required-zeros:
        spec:
          controlPlaneEndpoint: {port: 0}
          network:
            subnets: [{isPublic: true, id: ""}]
            additionalNodeIngressRules: [{protocol: tcp, toPort: 22, description: "", fromPort: 0}]

- name: a sound cluster passes
  validate: CREATE
  object: {spec: {sshKeyName: ops key, additionalTags: {owner: platform}}}
- name: a key name cannot end in a space
  validate: CREATE
  object: {spec: {sshKeyName: "ops "}}
  expect: {denies: [capa.common.ssh-key-name spec.sshKeyName]}
- name: a bastion lists CIDR blocks
  validate: CREATE
  object: {spec: {bastion: {allowedCIDRBlocks: [10.0.0.1/016, office]}}}
  expect:
    denies:
    - capa.common.bastion spec.bastion.allowedCIDRBlocks[1]
- name: a bastion without ingress has no blocks
  validate: UPDATE
  object: {spec: {bastion: {disableIngressRules: true}}}
  expect: {denies: [capa.common.bastion spec.bastion.allowedCIDRBlocks]}
- name: a bucket needs the gate
  validate: CREATE
  object: {spec: {s3Bucket: {name: boot, presignedURLDuration: 1h}}}
  expect: {denies: [capa.awscluster.s3-gate spec.s3Bucket]}
- name: a stored bucket can still be edited without it
  validate: UPDATE
  config: {leniency: {enabled: true}}
  old: {spec: {s3Bucket: {name: boot, presignedURLDuration: 1h}}}
  object: {spec: {s3Bucket: {presignedURLDuration: 2h}}}
  expect: {warns: [capa.awscluster.s3-gate spec.s3Bucket]}
- name: a bucket with profiles passes
  validate: CREATE
  config: {capa: {featureGates: {BootstrapFormatIgnition: true}}}
  object: {spec: {s3Bucket: {name: boot, controlPlaneIAMInstanceProfile: cp, nodesIAMInstanceProfiles: [nodes]}}}
- name: an empty bucket lacks its name and profiles
  validate: CREATE
  config: {capa: {featureGates: {BootstrapFormatIgnition: true}}}
  object: {spec: {s3Bucket: {}}}
  expect:
    denies:
    - capa.awscluster.s3-name spec.s3Bucket.name
    - capa.awscluster.s3-profiles spec.s3Bucket.controlPlaneIAMInstanceProfile
    - capa.awscluster.s3-profiles spec.s3Bucket.nodesIAMInstanceProfiles
- name: an empty node profile is named
  validate: CREATE
  config: {capa: {featureGates: {BootstrapFormatIgnition: true}}}
  object: {spec: {s3Bucket: {name: boot, controlPlaneIAMInstanceProfile: cp, nodesIAMInstanceProfiles: [a, ""]}}}
  expect:
    denies:
    - capa.awscluster.s3-profiles spec.s3Bucket.nodesIAMInstanceProfiles[1]
- name: an address is no bucket name, and a day is no unit
  validate: CREATE
  config: {capa: {featureGates: {BootstrapFormatIgnition: true}}}
  object: {spec: {s3Bucket: {name: 192.0.2.1, presignedURLDuration: 2d}}}
  expect:
    denies: [capa.awscluster.s3-name spec.s3Bucket.name, capa.common.s3-duration spec.s3Bucket.presignedURLDuration]

- name: each bad block is named
  validate: CREATE
  object:
    spec:
      network:
        vpc:
          ipv6: {cidrBlock: "2001:db8::"}
          secondaryCidrBlocks: [{ipv4CidrBlock: 10.0.0.0/16}, {ipv4CidrBlock: 10.1.0.0}, {ipv4CidrBlock: 10.0.0.0/17}]
        subnets: [{id: a}, {id: b, cidrBlock: 10.0.0.0/40, ipv6CidrBlock: "::/129"}]
        nodePortIngressRuleCidrBlocks: [""]
  expect:
    denies:
    - capa.awscluster.vpc-cidr spec.network.vpc.ipv6.cidrBlock
    - capa.awscluster.secondary-cidr spec.network.vpc.secondaryCidrBlocks[0].ipv4CidrBlock
    - capa.awscluster.secondary-cidr spec.network.vpc.secondaryCidrBlocks[1].ipv4CidrBlock
    - capa.awscluster.subnet-cidr spec.network.subnets[1].cidrBlock
    - capa.awscluster.subnet-cidr spec.network.subnets[1].ipv6CidrBlock
    - capa.awscluster.node-port-cidr spec.network.nodePortIngressRuleCidrBlocks[0]
- name: blocks are not checked on update
  validate: UPDATE
  object: {spec: {network: {vpc: {cidrBlock: none}}}}
- name: an edge subnet names its parent zone
  validate: CREATE
  object:
    spec:
      network: {subnets: [{id: a, zoneType: local-zone}, {id: b, zoneType: wavelength-zone, parentZoneName: ""}]}
  expect:
    denies:
    - capa.awscluster.subnet-parent-zone spec.network.subnets[0].parentZoneName
- name: an IPAM pool has a name and replaces the block
  validate: CREATE
  object: {spec: {network: {vpc: {ipamPool: {netmaskLength: 16}}}}}
  expect:
    denies: [capa.awscluster.ipam-pool spec.network.vpc.cidrBlock, capa.awscluster.ipam-pool spec.network.vpc.ipamPool]
- name: a public pool has its prefix and a fallback order
  validate: CREATE
  object: {spec: {network: {vpc: {elasticIpPool: {publicIpv4Pool: mine}}}}}
  expect:
    denies:
    - capa.awscluster.elastic-ip-pool spec.network.vpc.elasticIpPool.publicIpv4Pool
    - capa.awscluster.elastic-ip-pool spec.network.vpc.elasticIpPool.publicIpv4PoolFallbackOrder
- name: an ingress rule has one kind of source, and an empty list counts
  validate: CREATE
  object:
    spec:
      network:
        additionalNodeIngressRules:
        - {protocol: tcp, cidrBlocks: [10.0.0.0/8], ipv6CidrBlocks: ["::/0"]}
        - {protocol: tcp, cidrBlocks: [], sourceSecurityGroupRoles: [node]}
      controlPlaneLoadBalancer: {ingressRules: [{protocol: tcp, natGatewaysIPsSource: true, cidrBlocks: [10.0.0.0/8]}]}
  expect:
    denies:
    - capa.awscluster.ingress-sources spec.network.additionalNodeIngressRules[1]
    - capa.awscluster.ingress-sources spec.controlPlaneLoadBalancer.ingressRules[0]
    mentions: [mixes CIDR blocks and security groups]

- name: a sound update passes
  validate: UPDATE
  object: {spec: {additionalTags: {owner: platform}}}
- name: each unknown task is named
  validate: UPDATE
  object: {metadata: {annotations: {aws.cluster.x-k8s.io/external-resource-tasks-gc: "load-balancer, target-group,"}}}
  expect:
    denies:
    - capa.awscluster.gc-tasks metadata.annotations[aws.cluster.x-k8s.io/external-resource-tasks-gc]
    - capa.awscluster.gc-tasks metadata.annotations[aws.cluster.x-k8s.io/external-resource-tasks-gc]
    mentions: ['task " target-group"', 'task ""']
- name: a stored unknown task only warns when another is added
  validate: UPDATE
  config: {leniency: {enabled: true}}
  old: {metadata: {annotations: {aws.cluster.x-k8s.io/external-resource-tasks-gc: volume}}}
  object: {metadata: {annotations: {aws.cluster.x-k8s.io/external-resource-tasks-gc: "volume,target-group"}}}
  expect:
    warns:
    - capa.awscluster.gc-tasks metadata.annotations[aws.cluster.x-k8s.io/external-resource-tasks-gc]
- name: a stored bad block only warns wherever it moves, and a new one is denied
  validate: UPDATE
  config: {leniency: {enabled: true}}
  old: {spec: {bastion: {allowedCIDRBlocks: [office]}}}
  object: {spec: {bastion: {allowedCIDRBlocks: [home, office]}}}
  expect:
    denies:
    - capa.common.bastion spec.bastion.allowedCIDRBlocks[0]
    warns:
    - capa.common.bastion spec.bastion.allowedCIDRBlocks[1]
- name: a cluster that is managed elsewhere stays so
  validate: UPDATE
  old: {metadata: {annotations: {cluster.x-k8s.io/managed-by: ""}}}
  object: {metadata: {annotations: null}}
  expect:
    denies:
    - capa.awscluster.managed-by-kept metadata.annotations[cluster.x-k8s.io/managed-by]
- name: the controller fills in the endpoint and the VPC
  validate: UPDATE
  old: {spec: {controlPlaneEndpoint: {host: "", port: 0}}}
  object: {spec: {controlPlaneEndpoint: {host: api.example.com, port: 6443}, network: {vpc: {id: vpc-1}}}}
- name: what locates the cluster is fixed
  validate: UPDATE
  old: {spec: {controlPlaneEndpoint: {port: 6443}, network: {vpc: {id: vpc-1}}}}
  object:
    spec:
      region: us-east-1
      controlPlaneEndpoint: {host: api.example.com}
      network: {vpc: {id: null}}
      identityRef: null
  expect:
    denies:
    - capa.awscluster.region-immutable spec.region
    - capa.awscluster.endpoint-immutable spec.controlPlaneEndpoint.host
    - capa.awscluster.vpc-id-immutable spec.network.vpc.id
    - capa.awscluster.identity-ref-kept spec.identityRef
    mentions: ['from "eu-west-1" to "us-east-1"']

base:
  apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: AWSManagedControlPlane
  metadata: {name: prod, namespace: team}
  spec:
    eksClusterName: prod
    bootstrapSelfManagedAddons: false
    region: eu-west-1
    version: v1.33
    identityRef: {kind: AWSClusterRoleIdentity, name: team}
    bastion: {allowedCIDRBlocks: [192.0.2.0/24]}
    network: {cni: {}, vpc: {cidrBlock: 10.0.0.0/16}}
    addons: [{name: vpc-cni, version: v1.10.2-eksbuild.1}]

cases:
- name: a complete control plane is left alone, self-managed addons off included
  mutate: UPDATE
- name: a bare one gets every default
  mutate: CREATE
  object:
    spec:
      identityRef: null
      bastion: null
      network: null
      eksClusterName: null
      bootstrapSelfManagedAddons: null
  expect:
    sets:
      capa.awsmanagedcontrolplane.default-name: {spec: {eksClusterName: team_prod}}
      capa.awsmanagedcontrolplane.default-self-managed-addons: {spec: {bootstrapSelfManagedAddons: true}}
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
- name: required fields get their zeros
  mutate: CREATE
  object: {spec: {addons: [{name: coredns}], vpcCni: {env: [{name: A, valueFrom: {secretKeyRef: {name: b}}}]}}}
  expect:
    sets:
      capa.common.required-zeros:
        spec:
          addons: [{name: coredns, version: ""}]
          vpcCni: {env: [{name: A, valueFrom: {secretKeyRef: {name: b, key: ""}}}]}

- name: a sound IPv6 cluster passes
  validate: CREATE
  object:
    spec:
      network: {vpc: {ipv6: {cidrBlock: "2001:db8::/56", poolId: p-1}, privateDnsHostnameTypeOnLaunch: resource-name}}
      secondaryCidrBlock: 198.19.0.1/16
- name: a version that overflows skips the other version rules
  validate: CREATE
  object: {spec: {version: v1.18446744073709551616, network: {vpc: {ipv6: {}}}, addons: null}}
  expect: {denies: [capa.awsmanagedcontrolplane.version-syntax spec.version]}
- name: IPv6 needs a recent version and addons
  validate: CREATE
  object: {spec: {version: v1.17, network: {vpc: {ipv6: {}}}, addons: null}}
  expect:
    denies:
    - capa.awsmanagedcontrolplane.ipv6-version spec.version
    - capa.awsmanagedcontrolplane.addons-version spec.addons
    - capa.awsmanagedcontrolplane.ipv6-addons spec.addons
- name: IPv6 needs a recent CNI and resource names
  validate: CREATE
  object:
    spec:
      network: {vpc: {ipv6: {}, privateDnsHostnameTypeOnLaunch: ip-name}}
      addons: [{name: vpc-cni, version: v1.10.1}]
  expect:
    denies:
    - capa.awsmanagedcontrolplane.ipv6-addons spec.addons[0].version
    - capa.awsmanagedcontrolplane.ipv6-hostname-type spec.network.vpc.privateDnsHostnameTypeOnLaunch
- name: an IPv6 block has one source
  validate: CREATE
  object: {spec: {network: {vpc: {ipv6: {cidrBlock: "2001:db8::/56", ipamPool: {}}}}}}
  expect:
    denies:
    - capa.awsmanagedcontrolplane.ipv6-pool spec.network.vpc.ipv6.poolId
    - capa.awsmanagedcontrolplane.ipv6-pool spec.network.vpc.ipv6.cidrBlock
    - capa.awsmanagedcontrolplane.ipv6-pool spec.network.vpc.ipv6.ipamPool
- name: a listed addon cannot be disabled
  validate: CREATE
  object:
    spec:
      vpcCni: {disable: true}
      kubeProxy: {disable: true}
      addons: [{name: vpc-cni, version: v1}, {name: kube-proxy, version: v1}]
  expect:
    denies:
    - capa.awsmanagedcontrolplane.vpc-cni-disable spec.vpcCni.disable
    - capa.awsmanagedcontrolplane.kube-proxy-disable spec.kubeProxy.disable
- name: each fault of a mapping is named
  validate: CREATE
  object:
    spec:
      iamAuthenticatorConfig:
        mapRoles: [{rolearn: "arn:aws:sts::111122223333:assumed-role/ops", username: " ", groups: [ops]}]
        mapUsers: [{userarn: "arn:aws:iam::111122223333:role/ops", username: ops, groups: []}]
  expect:
    denies:
    - capa.awsmanagedcontrolplane.iam-mappings spec.iamAuthenticatorConfig.mapRoles[0].username
    - capa.awsmanagedcontrolplane.iam-mappings spec.iamAuthenticatorConfig.mapUsers[0].userarn
    - capa.awsmanagedcontrolplane.iam-mappings spec.iamAuthenticatorConfig.mapUsers[0].groups
- name: the pod range has its size
  validate: CREATE
  object: {spec: {secondaryCidrBlock: 100.64.0.0/15}}
  expect: {denies: [capa.awsmanagedcontrolplane.secondary-cidr spec.secondaryCidrBlock]}
- name: it lies in its ranges, is listed, and is not the primary
  validate: CREATE
  object:
    spec:
      secondaryCidrBlock: 10.0.0.0/16
      network: {vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 10.1.0.0/16}]}}
  expect:
    denies:
    - capa.awsmanagedcontrolplane.secondary-cidr spec.secondaryCidrBlock
    - capa.awsmanagedcontrolplane.secondary-cidr-listed spec.network.vpc.secondaryCidrBlocks
    - capa.awsmanagedcontrolplane.secondary-cidr-primary spec.secondaryCidrBlock
- name: a restricted cluster needs a private subnet
  validate: CREATE
  object:
    spec:
      restrictPrivateSubnets: true
      network: {vpc: {id: vpc-1}, subnets: [{id: a, isPublic: true}, {id: b, zoneType: local-zone}]}
  expect: {denies: [capa.awsmanagedcontrolplane.private-subnets spec.restrictPrivateSubnets]}
- name: unless CAPA owns the VPC
  validate: CREATE
  object:
    spec:
      eksClusterName: prod
      restrictPrivateSubnets: true
      network: {vpc: {id: vpc-1, tags: {sigs.k8s.io/cluster-api-provider-aws/cluster/prod: owned}}}

- name: a new major version is an upgrade, and encryption can be added
  validate: UPDATE
  object: {spec: {version: v2.0, encryptionConfig: {provider: key-1}}}
- name: the patch can go down
  validate: UPDATE
  old: {spec: {version: v1.33.4}}
  object: {spec: {version: v1.33.1}}
- name: the minor version cannot
  validate: UPDATE
  object: {spec: {version: v1.32}}
  expect: {denies: [capa.awsmanagedcontrolplane.version-downgrade spec.version]}
- name: what EKS fixes at creation is fixed
  validate: UPDATE
  old: {spec: {encryptionConfig: {provider: key-1}}}
  object:
    spec:
      region: us-east-1
      network: {vpc: {ipv6: {}}}
      encryptionConfig: {provider: key-2}
      identityRef: null
  expect:
    denies:
    - capa.awsmanagedcontrolplane.region-immutable spec.region
    - capa.awsmanagedcontrolplane.ip-family spec.network.vpc.ipv6
    - capa.awsmanagedcontrolplane.encryption spec.encryptionConfig.provider
    - capa.awsmanagedcontrolplane.identity-removal spec.identityRef
- name: encryption cannot be turned off
  validate: UPDATE
  old: {spec: {encryptionConfig: {}}}
  object: {spec: {encryptionConfig: null}}
  expect: {denies: [capa.awsmanagedcontrolplane.encryption spec.encryptionConfig]}
- name: IPv6 does not block a teardown
  validate: UPDATE
  old: {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}
  object: {spec: {network: {vpc: {ipv6: {}}}, addons: null}}
- name: the name cannot go
  validate: UPDATE
  object: {spec: {eksClusterName: null}}
  expect:
    denies:
    - capa.awsmanagedcontrolplane.name-required spec.eksClusterName
    - capa.awsmanagedcontrolplane.name-immutable spec.eksClusterName
- name: a stored cluster that is too old for its addons can still be edited
  validate: UPDATE
  config: {leniency: {enabled: true}}
  old: {spec: {version: v1.17}}
  object: {spec: {addons: [{name: vpc-cni, version: v1.11.0}]}}
  expect: {warns: [capa.awsmanagedcontrolplane.addons-version spec.addons]}

- name: access entries pass with the API mode
  validate: CREATE
  object:
    spec:
      accessConfig: {authenticationMode: api, bootstrapClusterCreatorAdminPermissions: false}
      accessEntries: [{principalARN: a, type: ec2, kubernetesGroups: [nodes]}]
- name: the ConfigMap mode has no entries, and needs its creator
  validate: CREATE
  object:
    spec:
      accessConfig: {authenticationMode: config_map, bootstrapClusterCreatorAdminPermissions: false}
      accessEntries: [{principalARN: a}]
  expect:
    denies:
    - capa.awsmanagedcontrolplane.creator-admin spec.accessConfig.bootstrapClusterCreatorAdminPermissions
    - capa.awsmanagedcontrolplane.access-entries-mode spec.accessEntries
- name: nodes get no grants, and a namespace scope lists namespaces
  validate: CREATE
  object:
    spec:
      accessConfig: {authenticationMode: api}
      accessEntries:
      - {principalARN: a, type: ec2_linux, kubernetesGroups: [nodes]}
      - {principalARN: b, accessPolicies: [{policyARN: c, accessScope: {type: namespace}}]}
  expect:
    denies:
    - capa.awsmanagedcontrolplane.access-entries-ec2 spec.accessEntries[0].kubernetesGroups
    - capa.awsmanagedcontrolplane.access-entries-scope spec.accessEntries[1].accessPolicies[0].accessScope.namespaces
- name: the mode can skip a step forward
  validate: UPDATE
  old: {spec: {accessConfig: {authenticationMode: config_map}}}
  object: {spec: {accessConfig: {authenticationMode: api}}}
- name: but not go back
  validate: UPDATE
  old: {spec: {accessConfig: {authenticationMode: api}}}
  object: {spec: {accessConfig: {authenticationMode: api_and_config_map}}}
  expect: {denies: [capa.awsmanagedcontrolplane.access-config spec.accessConfig.authenticationMode]}
- name: nor go
  validate: UPDATE
  old: {spec: {accessConfig: {authenticationMode: api}}}
  object: {spec: {accessConfig: null}}
  expect: {denies: [capa.awsmanagedcontrolplane.access-config spec.accessConfig]}

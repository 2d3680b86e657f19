base:
  apiVersion: controlplane.cluster.x-k8s.io/v1beta2
  kind: AWSManagedControlPlaneTemplate
  metadata: {name: prod, namespace: team}
  spec:
    template:
      spec:
        region: eu-west-1
        version: v1.33
        identityRef: {kind: AWSClusterRoleIdentity, name: team}
        bastion: {allowedCIDRBlocks: [192.0.2.0/24]}
        network: {cni: {}, vpc: {cidrBlock: 10.0.0.0/16}}
        addons: [{name: vpc-cni, version: v1.10.2-eksbuild.1}]

cases:
- name: a template gets the shared defaults, and no name
  mutate: CREATE
  object: {spec: {template: {spec: {identityRef: null, bastion: null, network: null}}}}
  expect:
    sets:
      capa.common.default-identity-ref:
        spec: {template: {spec: {identityRef: {kind: AWSClusterControllerIdentity, name: default}}}}
      capa.common.default-cni:
        spec:
          template:
            spec:
              network:
                cni:
                  cniIngressRules:
                  - {description: bgp (calico), protocol: tcp, fromPort: 179, toPort: 179}
                  - {description: IP-in-IP (calico), protocol: "4", fromPort: -1, toPort: 65535}
      capa.common.default-vpc: {spec: {template: {spec: {network: {vpc: {}}}}}}
      capa.common.default-bastion: {spec: {template: {spec: {bastion: {allowedCIDRBlocks: [0.0.0.0/0, "::/0"]}}}}}

- name: a sound IPv6 cluster passes
  validate: CREATE
  object:
    spec:
      template:
        spec:
          network: {vpc: {ipv6: {cidrBlock: "2001:db8::/56", poolId: p-1}, privateDnsHostnameTypeOnLaunch: resource-name}}
          secondaryCidrBlock: 198.19.0.1/16
- name: a version that overflows skips the other version rules
  validate: CREATE
  object: {spec: {template: {spec: {version: v1.18446744073709551616, network: {vpc: {ipv6: {}}}, addons: null}}}}
  expect: {denies: [capa.awsmanagedcontrolplanetemplate.version-syntax spec.template.spec.version]}
- name: IPv6 needs a recent version and addons
  validate: CREATE
  object: {spec: {template: {spec: {version: v1.17, network: {vpc: {ipv6: {}}}, addons: null}}}}
  expect:
    denies:
    - capa.awsmanagedcontrolplanetemplate.ipv6-version spec.template.spec.version
    - capa.awsmanagedcontrolplanetemplate.addons-version spec.template.spec.addons
    - capa.awsmanagedcontrolplanetemplate.ipv6-addons spec.template.spec.addons
- name: IPv6 needs a recent CNI and resource names
  validate: CREATE
  object:
    spec:
      template:
        spec:
          network: {vpc: {ipv6: {}, privateDnsHostnameTypeOnLaunch: ip-name}}
          addons: [{name: vpc-cni, version: v1.10.1}]
  expect:
    denies:
    - capa.awsmanagedcontrolplanetemplate.ipv6-addons spec.template.spec.addons[0].version
    - capa.awsmanagedcontrolplanetemplate.ipv6-hostname-type spec.template.spec.network.vpc.privateDnsHostnameTypeOnLaunch
- name: an IPv6 block has one source
  validate: CREATE
  object: {spec: {template: {spec: {network: {vpc: {ipv6: {cidrBlock: "2001:db8::/56", ipamPool: {}}}}}}}}
  expect:
    denies:
    - capa.awsmanagedcontrolplanetemplate.ipv6-pool spec.template.spec.network.vpc.ipv6.poolId
    - capa.awsmanagedcontrolplanetemplate.ipv6-pool spec.template.spec.network.vpc.ipv6.cidrBlock
    - capa.awsmanagedcontrolplanetemplate.ipv6-pool spec.template.spec.network.vpc.ipv6.ipamPool
- name: a listed addon cannot be disabled
  validate: CREATE
  object:
    spec:
      template:
        spec:
          vpcCni: {disable: true}
          kubeProxy: {disable: true}
          addons: [{name: vpc-cni, version: v1}, {name: kube-proxy, version: v1}]
  expect:
    denies:
    - capa.awsmanagedcontrolplanetemplate.vpc-cni-disable spec.template.spec.vpcCni.disable
    - capa.awsmanagedcontrolplanetemplate.kube-proxy-disable spec.template.spec.kubeProxy.disable
- name: each fault of a mapping is named
  validate: CREATE
  object:
    spec:
      template:
        spec:
          iamAuthenticatorConfig:
            mapRoles: [{rolearn: "arn:aws:sts::111122223333:assumed-role/ops", username: " ", groups: [ops]}]
            mapUsers: [{userarn: "arn:aws:iam::111122223333:role/ops", username: ops, groups: []}]
  expect:
    denies:
    - capa.awsmanagedcontrolplanetemplate.iam-mappings spec.template.spec.iamAuthenticatorConfig.mapRoles[0].username
    - capa.awsmanagedcontrolplanetemplate.iam-mappings spec.template.spec.iamAuthenticatorConfig.mapUsers[0].userarn
    - capa.awsmanagedcontrolplanetemplate.iam-mappings spec.template.spec.iamAuthenticatorConfig.mapUsers[0].groups
- name: the pod range has its size
  validate: CREATE
  object: {spec: {template: {spec: {secondaryCidrBlock: 100.64.0.0/15}}}}
  expect: {denies: [capa.awsmanagedcontrolplanetemplate.secondary-cidr spec.template.spec.secondaryCidrBlock]}
- name: it lies in its ranges, is listed, and is not the primary
  validate: CREATE
  object:
    spec:
      template:
        spec:
          secondaryCidrBlock: 10.0.0.0/16
          network: {vpc: {secondaryCidrBlocks: [{ipv4CidrBlock: 10.1.0.0/16}]}}
  expect:
    denies:
    - capa.awsmanagedcontrolplanetemplate.secondary-cidr spec.template.spec.secondaryCidrBlock
    - capa.awsmanagedcontrolplanetemplate.secondary-cidr-listed spec.template.spec.network.vpc.secondaryCidrBlocks
    - capa.awsmanagedcontrolplanetemplate.secondary-cidr-primary spec.template.spec.secondaryCidrBlock
- name: a restricted cluster needs a private subnet
  validate: CREATE
  object:
    spec:
      template:
        spec:
          restrictPrivateSubnets: true
          network: {vpc: {id: vpc-1}, subnets: [{id: a, isPublic: true}, {id: b, zoneType: local-zone}]}
  expect: {denies: [capa.awsmanagedcontrolplanetemplate.private-subnets spec.template.spec.restrictPrivateSubnets]}
- name: a template has no name to own a VPC by
  validate: CREATE
  object:
    spec:
      template:
        spec:
          eksClusterName: prod
          restrictPrivateSubnets: true
          network: {vpc: {id: vpc-1, tags: {sigs.k8s.io/cluster-api-provider-aws/cluster/prod: owned}}}
  expect: {denies: [capa.awsmanagedcontrolplanetemplate.private-subnets spec.template.spec.restrictPrivateSubnets]}

- name: a new major version is an upgrade, and encryption can be added
  validate: UPDATE
  object: {spec: {template: {spec: {version: v2.0, encryptionConfig: {provider: key-1}}}}}
- name: the patch can go down
  validate: UPDATE
  old: {spec: {template: {spec: {version: v1.33.4}}}}
  object: {spec: {template: {spec: {version: v1.33.1}}}}
- name: the minor version cannot
  validate: UPDATE
  object: {spec: {template: {spec: {version: v1.32}}}}
  expect: {denies: [capa.awsmanagedcontrolplanetemplate.version-downgrade spec.template.spec.version]}
- name: what EKS fixes at creation is fixed
  validate: UPDATE
  old: {spec: {template: {spec: {encryptionConfig: {provider: key-1}}}}}
  object:
    spec:
      template:
        spec:
          region: us-east-1
          network: {vpc: {ipv6: {}}}
          encryptionConfig: {provider: key-2}
          identityRef: null
  expect:
    denies:
    - capa.awsmanagedcontrolplanetemplate.region-immutable spec.template.spec.region
    - capa.awsmanagedcontrolplanetemplate.ip-family spec.template.spec.network.vpc.ipv6
    - capa.awsmanagedcontrolplanetemplate.encryption spec.template.spec.encryptionConfig.provider
    - capa.awsmanagedcontrolplanetemplate.identity-removal spec.template.spec.identityRef
- name: encryption cannot be turned off
  validate: UPDATE
  old: {spec: {template: {spec: {encryptionConfig: {}}}}}
  object: {spec: {template: {spec: {encryptionConfig: null}}}}
  expect: {denies: [capa.awsmanagedcontrolplanetemplate.encryption spec.template.spec.encryptionConfig]}
- name: deletion does not free the IP family
  validate: UPDATE
  old: {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}
  object: {spec: {template: {spec: {network: {vpc: {ipv6: {}}}}}}}
  expect: {denies: [capa.awsmanagedcontrolplanetemplate.ip-family spec.template.spec.network.vpc.ipv6]}

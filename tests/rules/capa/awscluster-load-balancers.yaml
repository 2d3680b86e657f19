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
- name: an internal secondary passes
  validate: CREATE
  object: {spec: {secondaryControlPlaneLoadBalancer: {name: inner, scheme: internal, loadBalancerType: nlb}}}
- name: a secondary is a named NLB with another scheme
  validate: CREATE
  object: {spec: {secondaryControlPlaneLoadBalancer: {scheme: internet-facing, loadBalancerType: alb}}}
  expect:
    denies:
    - capa.awscluster.secondary-lb-name spec.secondaryControlPlaneLoadBalancer.name
    - capa.awscluster.secondary-lb-scheme spec.secondaryControlPlaneLoadBalancer.scheme
    - capa.awscluster.secondary-lb-type spec.secondaryControlPlaneLoadBalancer.loadBalancerType
- name: the two cannot share a name
  validate: CREATE
  object:
    spec:
      controlPlaneLoadBalancer: {name: inner}
      secondaryControlPlaneLoadBalancer: {name: inner, scheme: internal, loadBalancerType: nlb}
  expect: {denies: [capa.awscluster.secondary-lb-name spec.secondaryControlPlaneLoadBalancer.name]}
- name: a secondary needs a primary
  validate: CREATE
  object:
    spec:
      controlPlaneLoadBalancer: null
      secondaryControlPlaneLoadBalancer: {name: inner, scheme: internal, loadBalancerType: nlb}
  expect: {denies: [capa.awscluster.secondary-lb-scheme spec.controlPlaneLoadBalancer]}
- name: IPv6 targets pass in an IPv6 VPC
  validate: CREATE
  object: {spec: {controlPlaneLoadBalancer: {targetGroupIPType: ipv6}, network: {vpc: {ipv6: {}}}}}
- name: a listener needs one too
  validate: CREATE
  object: {spec: {controlPlaneLoadBalancer: {additionalListeners: [{port: 80, targetGroupIPType: ipv6}]}}}
  expect:
    denies:
    - capa.awscluster.target-group-ip-type spec.controlPlaneLoadBalancer.additionalListeners[0].targetGroupIPType
- name: a classic load balancer has no target groups
  validate: CREATE
  object: {spec: {controlPlaneLoadBalancer: {loadBalancerType: classic, targetGroupIPType: ipv4}}}
  expect:
    denies: [capa.awscluster.target-group-ip-type spec.controlPlaneLoadBalancer.targetGroupIPType]
    warns: [capa.awscluster.classic-lb-warning spec.controlPlaneLoadBalancer.loadBalancerType]
- name: a disabled load balancer has no settings
  validate: CREATE
  object: {spec: {controlPlaneLoadBalancer: {loadBalancerType: disabled, subnets: [subnet-a], preserveClientIP: false}}}
  expect:
    denies:
    - capa.awscluster.lb-disabled spec.controlPlaneLoadBalancer.healthCheckProtocol
    - capa.awscluster.lb-disabled spec.controlPlaneLoadBalancer.subnets

- name: a new NLB needs no protocol
  validate: CREATE
  object: {spec: {controlPlaneLoadBalancer: {healthCheckProtocol: null}}}
- name: a stored one is told of the new default
  validate: UPDATE
  old: {spec: {controlPlaneLoadBalancer: {healthCheckProtocol: null}}}
  expect:
    warns: [capa.awscluster.health-check-warning spec.controlPlaneLoadBalancer.healthCheckProtocol]
    mentions: [defaults to TCP]
- name: a new classic one is told that SSL fails
  validate: CREATE
  object: {spec: {controlPlaneLoadBalancer: {loadBalancerType: classic, healthCheckProtocol: SSL}}}
  expect:
    warns:
    - capa.awscluster.classic-lb-warning spec.controlPlaneLoadBalancer.loadBalancerType
    - capa.awscluster.health-check-warning spec.controlPlaneLoadBalancer.healthCheckProtocol
    mentions: [Kubernetes 1.30]

- name: an internet-facing one can be added
  validate: UPDATE
  object: {spec: {secondaryControlPlaneLoadBalancer: {scheme: internet-facing, loadBalancerType: nlb}}}
- name: an internal one cannot
  validate: UPDATE
  object: {spec: {secondaryControlPlaneLoadBalancer: {name: inner, scheme: internal, loadBalancerType: nlb}}}
  expect: {denies: [capa.awscluster.lb-added spec.secondaryControlPlaneLoadBalancer.scheme]}
- name: not even as the first
  validate: UPDATE
  old: {spec: {controlPlaneLoadBalancer: null}}
  object: {spec: {controlPlaneLoadBalancer: {scheme: internal, loadBalancerType: nlb, healthCheckProtocol: TCP}}}
  expect: {denies: [capa.awscluster.lb-added spec.controlPlaneLoadBalancer.scheme]}
- name: none can be removed
  validate: UPDATE
  old: {spec: {secondaryControlPlaneLoadBalancer: {name: inner, scheme: internal, loadBalancerType: nlb}}}
  object: {spec: {secondaryControlPlaneLoadBalancer: null}}
  expect: {denies: [capa.awscluster.lb-removed spec.secondaryControlPlaneLoadBalancer]}
- name: none can be disabled
  validate: UPDATE
  object: {spec: {controlPlaneLoadBalancer: {loadBalancerType: disabled}}}
  expect: {denies: [capa.awscluster.lb-disabled-immutable spec.controlPlaneLoadBalancer.loadBalancerType]}
- name: a classic one can change its type and protocol
  validate: UPDATE
  old: {spec: {controlPlaneLoadBalancer: {loadBalancerType: classic}}}
  object: {spec: {controlPlaneLoadBalancer: {loadBalancerType: nlb, healthCheckProtocol: HTTPS}}}
- name: changes to the secondary are reported there
  validate: UPDATE
  old: {spec: {secondaryControlPlaneLoadBalancer: {name: inner, scheme: internal, loadBalancerType: nlb}}}
  object:
    spec:
      secondaryControlPlaneLoadBalancer: {name: outer, scheme: internet-facing, healthCheckProtocol: TCP, targetGroupIPType: ipv4}
  expect:
    denies:
    - capa.awscluster.lb-name-immutable spec.secondaryControlPlaneLoadBalancer.name
    - capa.awscluster.lb-scheme-immutable spec.secondaryControlPlaneLoadBalancer.scheme
    - capa.awscluster.lb-health-check-immutable spec.secondaryControlPlaneLoadBalancer.healthCheckProtocol
    - capa.awscluster.lb-ip-type-immutable spec.secondaryControlPlaneLoadBalancer.targetGroupIPType

config:
  giantswarm: {
    region: eu-west-1, availabilityZones: [eu-west-1a, eu-west-1b, eu-west-1c], endpoint: k8s.mc.example.net,
    masterInstanceTypes: [m5.xlarge, m6i.xlarge], workerInstanceTypes: [r6i.large], adminGroup: customers,
    podSubnet: 100.64.0.0, podCidr: 16, ipamNetworkCidr: 10.1.0.0/16, dockerCidr: 172.17.0.1/16,
    kubernetesClusterIpRange: 172.31.0.0/16}

given:
  stored: &stored
    apiVersion: infrastructure.giantswarm.io/v1alpha3
    kind: NetworkPool
    metadata: {name: nodes, namespace: org-acme}
    spec: {cidrBlock: 10.8.0.0/16}
  namesake: {<<: *stored, metadata: {name: nodes, namespace: org-other}, spec: {cidrBlock: 10.10.0.0/16}}

base: *stored

cases:
- name: a pool can grow over its own range, up to its neighbour
  validate: UPDATE
  object: {spec: {cidrBlock: 10.8.0.0/15}}
- name: an IPv6 pool overlaps no IPv4 range
  validate: CREATE
  object: {spec: {cidrBlock: "::/0"}}
- name: a malformed range is reported once
  validate: CREATE
  object: {spec: {cidrBlock: 10.10.0.0}}
  expect: {denies: [giantswarm.networkpool.cidr spec.cidrBlock]}
- name: every overlap is reported
  validate: CREATE
  object: {spec: {cidrBlock: 9.9.9.9/0}}
  expect:
    denies: [&overlap giantswarm.networkpool.no-overlap spec.cidrBlock, *overlap, *overlap, *overlap]
    mentions: [172.17.0.0/16, 10.1.0.0/16, 172.31.0.0/16, "10.10.0.0/16, the spec.cidrBlock of NetworkPool org-other/nodes"]
- name: a stored pool without a range blocks no other
  validate: CREATE
  given: {namesake: {spec: null}}
  expect: {warns: [*overlap], mentions: [org-other/nodes]}
- name: pools that cannot be listed are not passed over
  validate: CREATE
  failing: [NetworkPool]
  expect: {unavailable: [giantswarm.networkpool.no-overlap]}

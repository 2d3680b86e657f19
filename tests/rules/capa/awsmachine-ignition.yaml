config: {capa: {featureGates: {BootstrapFormatIgnition: true}}}
base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSMachine
  metadata: {name: prod, namespace: team}
  spec:
    instanceType: m6i.large
    ignition: {version: "3.4", storageType: ClusterObjectStore}

cases:
- name: Ignition gets no secrets backend
  mutate: CREATE
- name: it defaults to version 2.3 in S3
  mutate: CREATE
  object: {spec: {ignition: {version: null, storageType: ""}}}
  expect:
    sets:
      capa.awsmachine.default-ignition: {spec: {ignition: {version: "2.3", storageType: ClusterObjectStore}}}
- name: user data gets no version
  mutate: CREATE
  object: {spec: {ignition: {version: null, storageType: UnencryptedUserData}}}

- name: proxies and authorities pass
  validate: CREATE
  object:
    spec:
      ignition:
        proxy:
          httpProxy: proxy.example.com:3128
          noProxy: ["*", 10.0.0.1, 10.0.0.0/8, "[::1]:80", .example.com]
        tls: {certificateAuthorities: ["s3://pki/ca.pem", "data:,QR==", "data:;base64,"]}
- name: early versions have neither
  validate: CREATE
  object: {spec: {ignition: {version: "3.0", proxy: {}, tls: {}}}}
  expect:
    denies: [capa.awsmachine.ignition-version spec.ignition.proxy, capa.awsmachine.ignition-version spec.ignition.tls]
- name: a bare address is no URL
  validate: CREATE
  object: {spec: {ignition: {proxy: {httpsProxy: "10.0.0.1:3128"}}}}
  expect: {denies: [capa.awsmachine.ignition-proxy spec.ignition.proxy.httpsProxy]}
- name: an exception is not empty or in capitals
  validate: CREATE
  object: {spec: {ignition: {proxy: {noProxy: ["", Example.com]}}}}
  expect:
    denies:
    - capa.awsmachine.ignition-no-proxy spec.ignition.proxy.noProxy[0]
    - capa.awsmachine.ignition-no-proxy spec.ignition.proxy.noProxy[1]
- name: an authority can be fetched or decoded
  validate: CREATE
  object: {spec: {ignition: {tls: {certificateAuthorities: [":", /etc/ca.pem, "data:,QQ"]}}}}
  expect:
    denies:
    - capa.awsmachine.ignition-ca spec.ignition.tls.certificateAuthorities[0]
    - capa.awsmachine.ignition-ca spec.ignition.tls.certificateAuthorities[1]
    - capa.awsmachine.ignition-ca spec.ignition.tls.certificateAuthorities[2]

base:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSFargateProfile
  metadata: {name: batch.jobs, namespace: team, labels: {cluster.x-k8s.io/cluster-name: prod}}
  spec:
    clusterName: prod
    profileName: jobs
    roleName: runner
    subnetIDs: [subnet-a]
    selectors: [{namespace: jobs, labels: {tier: low}}]
    additionalTags: {owner: data}

cases:
- name: a complete profile is left alone
  mutate: CREATE
- name: a bare profile gets its label and name
  mutate: CREATE
  object: {metadata: {labels: null}, spec: {profileName: ""}}
  expect:
    sets:
      capa.awsfargateprofile.cluster-label: {metadata: {labels: {cluster.x-k8s.io/cluster-name: prod}}}
      capa.awsfargateprofile.default-name: {spec: {profileName: team_batch_jobs}}
- name: another cluster's label is overwritten
  mutate: UPDATE
  object: {metadata: {labels: {cluster.x-k8s.io/cluster-name: dev}}}
  expect:
    sets: {capa.awsfargateprofile.cluster-label: {metadata: {labels: {cluster.x-k8s.io/cluster-name: prod}}}}
- name: a value of the wrong type is named
  mutate: CREATE
  object: {spec: {clusterName: 7}}
  expect: {denies: [capa.awsfargateprofile.cluster-label spec.clusterName], mentions: ["must be a string, not 7"]}

- name: each bad tag is reported
  validate: CREATE
  object: {spec: {additionalTags: {"aws:team": a, "": b, list: "a,b"}}}
  expect:
    denies:
    - capa.common.tags spec.additionalTags[aws:team]
    - capa.common.tags spec.additionalTags[]
    - capa.common.tags spec.additionalTags.list
    mentions: ['"a,b"']

- name: tags may change
  validate: UPDATE
  object: {spec: {additionalTags: {owner: null, team: data}}}
- name: each changed field is named with both values
  validate: UPDATE
  object: {spec: {roleName: admin, subnetIDs: [subnet-a, subnet-b], selectors: [{namespace: jobs, labels: {tier: top}}]}}
  expect:
    denies:
    - capa.awsfargateprofile.immutable spec.roleName
    - capa.awsfargateprofile.immutable spec.subnetIDs
    - capa.awsfargateprofile.immutable spec.selectors[0].labels.tier
    mentions: ['from "runner" to "admin"']
- name: empty equals absent, and unknown fields do not count
  validate: UPDATE
  old: {spec: {subnetIDs: null}}
  object: {spec: {subnetIDs: [], rolePath: "", future: 1}}
- name: the controller fills in the role and the name
  validate: UPDATE
  old: {spec: {roleName: null, profileName: null}}
  object: {spec: {roleName: prod-team_batch_jobs_fargate, profileName: team_batch_jobs}}
- name: a user cannot fill them in
  validate: UPDATE
  old: {spec: {roleName: null, profileName: null}}
  object: {spec: {roleName: admin, profileName: mine}}
  expect:
    denies: [capa.awsfargateprofile.immutable spec.roleName, capa.awsfargateprofile.immutable spec.profileName]

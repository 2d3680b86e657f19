base:
  apiVersion: cloudformation.aws.upbound.io/v1beta1
  kind: Stack
  metadata: {name: mailer}
  spec:
    forProvider:
      name: eksctl-shop-addon-iamserviceaccount-web-mailer
      capabilities: [CAPABILITY_NAMED_IAM]
      templateBody: '{"Resources": {"Role1": {"Properties": {"RoleName": "mailer"}}}}'

cases:
- name: a dropped name comes back, in compact JSON with the keys in their order
  mutate: UPDATE
  object: &unnamed {spec: {forProvider: {templateBody: '{"Resources": {"Role1": {"Type": "T", "Properties": {"Path": "/"}}}, "A": 1}'}}}
  expect: &named-again
    sets:
      irsa.role-name.keep:
        spec: {forProvider: {templateBody: '{"Resources":{"Role1":{"Type":"T","Properties":{"Path":"/","RoleName":"mailer"}}},"A":1}'}}
- name: another name is overridden in its place, with a warning
  mutate: UPDATE
  old: {apiVersion: cloudformation.aws.m.upbound.io/v1beta1, metadata: {namespace: web}}
  object: &renamed {spec: {forProvider: {templateBody: '{"Resources": {"Role1": {"Properties": {"RoleName": "post", "Path": "/"}}}}'}}}
  expect:
    warns: [irsa.role-name.keep spec.forProvider.templateBody]
    mentions: [RoleName stays "mailer"]
    sets:
      irsa.role-name.keep:
        spec: {forProvider: {templateBody: '{"Resources":{"Role1":{"Properties":{"RoleName":"mailer","Path":"/"}}}}'}}
- name: the observed template outranks the old spec, and a function stays one
  mutate: UPDATE
  old: &observed {status: {atProvider: {templateBody: "Resources: {Role1: {Properties: {RoleName: !Ref Name}}}"}}}
  object: {spec: {forProvider: {templateBody: '{"Resources": {"Role1": {}}}'}}}
  expect:
    sets:
      irsa.role-name.keep:
        spec: {forProvider: {templateBody: '{"Resources":{"Role1":{"Properties":{"RoleName":{"Ref":"Name"}}}}}'}}
- name: the capability is appended, and a body with the right name is left as it came
  mutate: UPDATE
  object: {spec: {forProvider: {capabilities: [CAPABILITY_AUTO_EXPAND]}}}
  expect:
    sets: {irsa.role-name.keep: {spec: {forProvider: {capabilities: [CAPABILITY_AUTO_EXPAND, CAPABILITY_NAMED_IAM]}}}}
- name: the tag marks a stack of any name
  mutate: UPDATE
  old: {spec: {forProvider: {name: mailer, tags: {alpha.eksctl.io/iamserviceaccount-name: web/mailer}}}}
  object: *unnamed
  expect: *named-again
- {name: other stacks are left alone, mutate: UPDATE, old: &other {spec: {forProvider: {name: eksctl-shop-cluster}}}, object: *unnamed}
- {name: a generated name is not touched, mutate: UPDATE, old: *unnamed, object: *renamed}
- name: YAML is never rewritten
  mutate: UPDATE
  object: &unnamed-yaml {spec: {forProvider: {capabilities: null, templateBody: "Resources: {Role1: {Type: T}}"}}}
- name: properties that are no object are left to the guard
  mutate: UPDATE
  object: {spec: {forProvider: {templateBody: '{"Resources": {"Role1": {"Properties": []}}}'}}}
- name: the annotation turns keeping off
  mutate: UPDATE
  old: &on-purpose {metadata: {annotations: {infragate.io/allow-role-replacement: "true"}}}
  object: *renamed

- name: the same name in other words is valid
  validate: UPDATE
  old: *observed
  object: {spec: {forProvider: {templateBody: '{"Resources": {"Role1": {"Properties": {"RoleName": {"Ref": "Name"}}}}}'}}}
- name: a dropped name is refused, with what to write
  validate: UPDATE
  object: *unnamed-yaml
  expect:
    denies: &refusal [irsa.role-name.guard spec.forProvider.templateBody]
    mentions: ['Write `RoleName: "mailer"`', infragate.io/allow-role-replacement]
- name: so is another name
  validate: UPDATE
  object: *renamed
  expect: {denies: *refusal, mentions: [from "mailer" to "post"]}
- name: so is a name for a role that had a generated one
  validate: UPDATE
  old: *unnamed
  object: *renamed
  expect: {denies: *refusal, mentions: [Leave RoleName out]}
- name: so is a template without the role
  validate: UPDATE
  object: {spec: {forProvider: {templateBody: "Resources: {Role2: {}}"}}}
  expect: {denies: *refusal, mentions: [has no resource Role1]}
- name: so is one that cannot be read
  validate: UPDATE
  object: &broken {spec: {forProvider: {templateBody: '{"Resources": ['}}}
  expect: {denies: *refusal, mentions: [neither JSON nor YAML, line 1]}
- {name: the annotation turns a denial into a warning, validate: UPDATE, old: *on-purpose, object: *renamed, expect: {warns: *refusal}}
- name: it counts on the new object only
  validate: UPDATE
  old: *on-purpose
  object: {<<: *renamed, metadata: {annotations: null}}
  expect: {denies: *refusal}
- name: a template behind a URL cannot be checked
  validate: UPDATE
  object: {spec: {forProvider: {templateBody: null, templateUrl: "https://example.com/mailer.json"}}}
  expect: {warns: *refusal, mentions: [was not checked]}
- name: an unchanged body passes, though the stack has drifted from it
  validate: UPDATE
  old: *observed
  object: {spec: {deletionPolicy: Orphan}}
- name: an unchanged spec passes without a word
  validate: UPDATE
  old: {<<: *observed, spec: {forProvider: {templateBody: null}}}
  object: {metadata: {labels: {team: web}}}
- {name: a stack that is being deleted passes, validate: UPDATE, old: {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}, object: *renamed}
- {name: an unreadable template can be repaired, validate: UPDATE, old: *broken, object: *renamed}
- {name: other stacks pass, validate: UPDATE, old: *other, object: *renamed}

base:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: ClusterClass
  metadata: {name: standard, namespace: team}
  spec:
    infrastructure: {templateRef: {apiVersion: infra.io/v1, kind: AWSClusterTemplate, name: a}}
    controlPlane: {templateRef: {apiVersion: control.io/v1, kind: AWSManagedControlPlaneTemplate, name: a}}
    variables:
    - name: port
      schema: {openAPIV3Schema: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], example: 80}}
    - name: disk
      schema:
        openAPIV3Schema:
          type: object
          default: {gib: 20}
          oneOf: [{required: [gib]}, {required: [snapshot]}]
          x-kubernetes-validations: [{rule: "!has(self.gib) || self.gib > 1", fieldPath: "['gib']", reason: FieldValueInvalid}]
          properties:
            gib: {type: integer, minimum: 1, x-metadata: {labels: {unit: gib}}}
            snapshot: {type: string, pattern: ^snap-, enum: [snap-a]}

cases:
- name: a CEL rule that Cluster API has admitted before
  validate: UPDATE
- name: a new CEL rule is not checked in full
  validate: CREATE
  expect: {unchecked: ["capi.clusterclass.cel-cost spec.variables[1].schema.openAPIV3Schema[x-kubernetes-validations][0].rule"]}
- name: nor is an old rule whose property gets another type
  validate: UPDATE
  old: &ranged
    spec:
      variables:
      - name: range
        schema:
          openAPIV3Schema: &range
            type: object
            x-kubernetes-validations: [{rule: self.min <= self.max}]
            properties: {min: {type: integer}, max: {type: integer}}
  object:
    spec:
      variables:
      - {name: range, schema: {openAPIV3Schema: {<<: *range, properties: {min: {type: integer}, max: {type: number}}}}}
  expect: {unchecked: ["capi.clusterclass.cel-cost spec.variables[0].schema.openAPIV3Schema[x-kubernetes-validations][0].rule"]}
- name: a new property or default leaves an old rule as it was admitted
  validate: UPDATE
  old: *ranged
  object:
    spec:
      variables:
      - name: range
        schema:
          openAPIV3Schema:
            <<: *range
            properties: {min: {type: integer, default: 1}, max: {type: integer}, step: {type: integer}}
- name: a class that comes from a cluster has passed those checks
  validate: CREATE
  object: {metadata: {uid: "1"}}
- name: names are reserved, dotted or taken
  validate: CREATE
  object:
    spec:
      variables: [{name: builtin, schema: &text {openAPIV3Schema: {type: string}}}, {name: a.b, schema: *text}, &c {name: c, schema: *text}, *c]
  expect:
    denies:
    - capi.clusterclass.variable-names spec.variables[0].name
    - capi.clusterclass.variable-names spec.variables[1].name
    - capi.clusterclass.variable-names spec.variables[3].name
- name: labels are invalid
  validate: CREATE
  object:
    spec:
      variables:
      - name: a
        deprecatedV1Beta1Metadata: &invalid {labels: {a: "-"}}
        schema: {openAPIV3Schema: {type: array, items: {type: string, x-metadata: *invalid}}}
  expect:
    denies:
    - capi.clusterclass.variable-metadata spec.variables[0].deprecatedV1Beta1Metadata.labels.a
    - capi.clusterclass.variable-metadata spec.variables[0].schema.openAPIV3Schema.items[x-metadata].labels.a
- name: schemas are not structural
  validate: CREATE
  object:
    spec:
      variables:
      - {name: a, schema: {openAPIV3Schema: {type: text}}}
      - {name: b, schema: {openAPIV3Schema: {type: object, properties: {list: {type: array}, any: {}}}}}
      - {name: c, schema: {openAPIV3Schema: {type: string, pattern: "(?=a)", not: {type: string}}}}
      - {name: d, schema: {openAPIV3Schema: {type: array, items: {type: number, minimum: 0.5}}}}
  expect:
    denies:
    - capi.clusterclass.variable-schemas spec.variables[0].schema.openAPIV3Schema.type
    - capi.clusterclass.variable-schemas spec.variables[1].schema.openAPIV3Schema.properties.any.type
    - capi.clusterclass.variable-schemas spec.variables[1].schema.openAPIV3Schema.properties.list.items
    - capi.clusterclass.variable-schemas spec.variables[2].schema.openAPIV3Schema.not.type
    - capi.clusterclass.variable-schemas spec.variables[2].schema.openAPIV3Schema.pattern
    - capi.clusterclass.variable-schemas spec.variables[3].schema.openAPIV3Schema.items.minimum
- name: CEL rules are malformed
  validate: CREATE
  config: {modes: {capi.clusterclass.cel-cost: off}}
  object:
    spec:
      variables:
      - name: a
        schema:
          openAPIV3Schema:
            type: array
            x-kubernetes-validations: [{rule: "self.size() >"}, {rule: "true &&\ntrue", reason: Wrong, fieldPath: .a}]
            items: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
  expect:
    denies:
    - capi.clusterclass.variable-schemas spec.variables[0].schema.openAPIV3Schema[x-kubernetes-validations][0].rule
    - capi.clusterclass.variable-schemas spec.variables[0].schema.openAPIV3Schema.items[x-kubernetes-validations][0].rule
    - capi.clusterclass.cel-rules spec.variables[0].schema.openAPIV3Schema[x-kubernetes-validations][1].message
    - capi.clusterclass.cel-rules spec.variables[0].schema.openAPIV3Schema[x-kubernetes-validations][1].reason
    - capi.clusterclass.cel-rules spec.variables[0].schema.openAPIV3Schema[x-kubernetes-validations][1].fieldPath
- name: a rule gives no boolean, and its message no string
  validate: CREATE
  object:
    spec:
      variables:
      - {name: a, schema: {openAPIV3Schema: {type: string, x-kubernetes-validations: [{rule: "'yes'", messageExpression: "1"}]}}}
  expect:
    denies:
    - capi.clusterclass.variable-schemas spec.variables[0].schema.openAPIV3Schema[x-kubernetes-validations][0].rule
    - capi.clusterclass.variable-schemas spec.variables[0].schema.openAPIV3Schema[x-kubernetes-validations][0].messageExpression
    unchecked: ["capi.clusterclass.cel-cost spec.variables[0].schema.openAPIV3Schema[x-kubernetes-validations][0].rule"]
- name: a default, an example and an enum value do not fit
  validate: CREATE
  object:
    spec:
      variables:
      - {name: a, schema: {openAPIV3Schema: {type: string, maxLength: 2, default: long, example: 1, enum: [ok, long]}}}
      - name: b
        schema: {openAPIV3Schema: {type: object, default: {other: 1}, required: [c], properties: {c: {type: integer, default: 1}}}}
  expect:
    denies:
    - capi.clusterclass.variable-defaults spec.variables[0].schema.openAPIV3Schema.default
    - capi.clusterclass.variable-defaults spec.variables[0].schema.openAPIV3Schema.enum[1]
    - capi.clusterclass.variable-defaults spec.variables[0].schema.openAPIV3Schema.example
    - capi.clusterclass.variable-defaults spec.variables[1].schema.openAPIV3Schema.default.c
    - capi.clusterclass.variable-defaults spec.variables[1].schema.openAPIV3Schema.default.other

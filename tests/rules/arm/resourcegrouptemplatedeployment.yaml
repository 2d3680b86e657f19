base:
  apiVersion: resources.azure.upbound.io/v1beta1
  kind: ResourceGroupTemplateDeployment
  metadata: {name: prod, annotations: {infragate.io/arm-normalize: scale}}
  spec:
    forProvider:
      deploymentMode: Incremental
      templateContent: &full |
        {"resources": [
          {"type": "Microsoft.Compute/virtualMachines", "name": "[variables('masterVMNamePrefix')]"},
          {"type": "Microsoft.Compute/virtualMachines", "name": "[variables('webVMNamePrefix')]", "dependsOn": ["agentLbID"]},
          {"type": "Microsoft.Compute/virtualMachines", "name": "[variables('dbVMNamePrefix')]", "size": 1.50}
        ]}

cases:
- name: the template is stripped and marked
  mutate: CREATE
  expect:
    sets:
      arm.normalize: &scaled
        metadata: {annotations: {infragate.io/arm-normalized: scale}}
        spec:
          forProvider:
            templateContent: &agents >-
              {"resources":[{"type":"Microsoft.Compute/virtualMachines","name":"[variables('webVMNamePrefix')]","dependsOn":["agentLbID"]},{"type":"Microsoft.Compute/virtualMachines","name":"[variables('dbVMNamePrefix')]","size":1.50}]}
- name: in the namespaced group too
  mutate: CREATE
  object: {apiVersion: resources.azure.m.upbound.io/v1beta1, metadata: {namespace: team}}
  expect: {sets: {arm.normalize: *scaled}}
- name: pools are sorted in the marker, and spaces ignored
  mutate: CREATE
  object: {metadata: {annotations: {infragate.io/arm-normalize: upgrade-vmas-pool, infragate.io/arm-pools: " web , db,web,"}}}
  expect:
    sets:
      arm.normalize:
        metadata: {annotations: {infragate.io/arm-normalized: "upgrade-vmas-pool:db,web"}}
        spec: {forProvider: {templateContent: *agents}}
- name: the load balancer step can be asked for
  mutate: CREATE
  object:
    metadata: {annotations: {infragate.io/arm-standard-lb: "true"}}
    spec: {forProvider: {templateContent: '{"resources": [{"type": "t", "name": "n", "dependsOn": ["agentLbID"]}]}'}}
  expect:
    sets:
      arm.normalize:
        metadata: {annotations: {infragate.io/arm-normalized: scale}}
        spec: {forProvider: {templateContent: '{"resources":[{"type":"t","name":"n"}]}'}}
- name: a template with nothing to strip keeps its spelling
  mutate: CREATE
  object: {spec: {forProvider: {templateContent: "\uFEFF{ \"resources\": [ {\"type\": \"t\", \"name\": \"\\u006e\"} ] }"}}}
  expect: {sets: {arm.normalize: {metadata: {annotations: {infragate.io/arm-normalized: scale}}}}}
- name: an object that is not selected is left alone
  mutate: CREATE
  object: {metadata: {annotations: null}, spec: {forProvider: {deploymentMode: Complete}}}
- name: selecting a stored object strips it
  mutate: UPDATE
  old: {metadata: {annotations: null}}
  object: {metadata: {annotations: {infragate.io/arm-normalize: scale}}}
  expect: {sets: {arm.normalize: *scaled}}
- name: an update that changes nothing of ours passes
  mutate: UPDATE
  old: &complete {spec: {forProvider: {deploymentMode: Complete}}}
  object: {metadata: {annotations: {crossplane.io/external-name: prod}}}
- name: an object that is being deleted passes
  mutate: UPDATE
  old: {metadata: {deletionTimestamp: "2026-01-01T00:00:00Z"}}
  object: *complete

- name: Complete mode is refused first
  mutate: CREATE
  object: {metadata: {annotations: {infragate.io/arm-normalize: shrink}}, spec: {forProvider: {deploymentMode: COMPLETE}}}
  expect: {denies: [arm.complete-mode spec.forProvider.deploymentMode], mentions: [Complete]}
- name: initProvider's mode counts where there is no other
  validate: CREATE
  object: {spec: {forProvider: {deploymentMode: null}, initProvider: {deploymentMode: Complete}}}
  expect: {denies: [arm.complete-mode spec.initProvider.deploymentMode]}
- name: and only there
  validate: CREATE
  object: {spec: {initProvider: {deploymentMode: Complete}}}
- name: the old object's annotations count
  validate: UPDATE
  old: *scaled
  object: {metadata: {annotations: null}, spec: {forProvider: {deploymentMode: Complete, templateContent: *full}}}
  expect:
    denies: [arm.complete-mode spec.forProvider.deploymentMode]
    mentions: [stripped under infragate.io/arm-normalize and infragate.io/arm-normalized]
- name: the marker alone counts
  validate: UPDATE
  old: {metadata: {annotations: {infragate.io/arm-normalize: null, infragate.io/arm-normalized: scale}}}
  object: *complete
  expect: {denies: [arm.complete-mode spec.forProvider.deploymentMode], mentions: [under infragate.io/arm-normalized.]}
- name: nothing is stripped in Complete mode even when that rule only warns
  mutate: CREATE
  config: {modes: {arm.complete-mode: warn}}
  object: *complete
  expect: {warns: [arm.complete-mode spec.forProvider.deploymentMode]}

- name: an unknown operation
  mutate: CREATE
  object: {metadata: {annotations: {infragate.io/arm-normalize: shrink}}}
  expect:
    denies: ["arm.input metadata.annotations[infragate.io/arm-normalize]"]
    mentions: ['"shrink"', upgrade-vmss-pools, "step:kms"]
- name: missing pools
  mutate: CREATE
  object: {metadata: {annotations: {infragate.io/arm-normalize: "step:pools", infragate.io/arm-pools: " , "}}}
  expect: {denies: ["arm.input metadata.annotations[infragate.io/arm-pools]"], mentions: [needs at least one pool]}
- name: needless pools
  mutate: CREATE
  object: {metadata: {annotations: {infragate.io/arm-pools: web}}}
  expect: {denies: ["arm.input metadata.annotations[infragate.io/arm-pools]"], mentions: [takes no pools]}
- name: a refusal
  mutate: CREATE
  object: {metadata: {annotations: {infragate.io/arm-normalize: upgrade-vmas-pool, infragate.io/arm-pools: cache}}}
  expect: {denies: &bad-content [arm.input spec.forProvider.templateContent], mentions: ['pool "cache". Send']}
- name: a template in initProvider
  mutate: CREATE
  object: {spec: {forProvider: {templateContent: null}, initProvider: {templateContent: *full}}}
  expect: {denies: *bad-content, mentions: [is required]}
- name: an unreadable template, which is not repeated
  mutate: CREATE
  object: {spec: {forProvider: {templateContent: '{"resources": [{"type": "t"}]}'}}}
  expect: {denies: *bad-content, mentions: ["resources[0] has no string `name`. Send"]}

- name: the stripped template cannot serve another operation
  mutate: UPDATE
  old: *scaled
  object: {metadata: {annotations: {infragate.io/arm-normalize: add-vmas-pool}}}
  expect: {denies: [arm.operation-change spec.forProvider.templateContent], mentions: ['"scale"', '"add-vmas-pool"']}
- name: the full template can
  mutate: UPDATE
  old: *scaled
  object: {metadata: {annotations: {infragate.io/arm-normalize: add-vmas-pool}}, spec: {forProvider: {templateContent: *full}}}
  expect:
    sets:
      arm.normalize:
        metadata: {annotations: {infragate.io/arm-normalized: add-vmas-pool}}
        spec: {forProvider: {templateContent: *agents}}
- name: other changes to a stripped deployment pass
  mutate: UPDATE
  old: *scaled
  object: {spec: {forProvider: {parametersContent: "{}"}}}

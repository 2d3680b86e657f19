# Stand-ins for Crossplane's two Stack kinds.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: stacks.cloudformation.aws.upbound.io}
spec:
  group: cloudformation.aws.upbound.io
  names: {kind: Stack, plural: stacks}
  scope: Cluster
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: stacks.cloudformation.aws.m.upbound.io}
spec:
  group: cloudformation.aws.m.upbound.io
  names: {kind: Stack, plural: stacks}
  scope: Namespaced
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}

# Stand-ins for the two CRDs of Crossplane's Azure provider, with schemas that take anything.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: resourcegrouptemplatedeployments.resources.azure.upbound.io}
spec:
  group: resources.azure.upbound.io
  names: {kind: ResourceGroupTemplateDeployment, plural: resourcegrouptemplatedeployments}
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
metadata: {name: resourcegrouptemplatedeployments.resources.azure.m.upbound.io}
spec:
  group: resources.azure.m.upbound.io
  names: {kind: ResourceGroupTemplateDeployment, plural: resourcegrouptemplatedeployments}
  scope: Namespaced
  versions:
    - name: v1beta1
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}

# A stand-in for tofu-controller's CRD: its names and its status subresource, with a schema that takes anything.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: terraforms.infra.contrib.fluxcd.io}
spec:
  group: infra.contrib.fluxcd.io
  names: {kind: Terraform, plural: terraforms}
  scope: Namespaced
  versions:
    - name: v1alpha2
      served: true
      storage: true
      subresources: {status: {}}
      schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}

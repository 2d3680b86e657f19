# A stand-in that keeps one thing of the real schema: a taint's value is required.
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: awsmanagedmachinepools.infrastructure.cluster.x-k8s.io}
spec:
  group: infrastructure.cluster.x-k8s.io
  names: {kind: AWSManagedMachinePool, plural: awsmanagedmachinepools}
  scope: Namespaced
  versions:
    - name: v1beta2
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                taints:
                  type: array
                  items:
                    type: object
                    required: [effect, key, value]
                    properties: {effect: {type: string}, key: {type: string}, value: {type: string}}

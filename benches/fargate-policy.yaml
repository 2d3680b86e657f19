# The checks of fargate.rego, as the API server's own ValidatingAdmissionPolicy.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: bench}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [infrastructure.cluster.x-k8s.io], apiVersions: [v1beta2], operations: [UPDATE], resources: [awsfargateprofiles]}
  variables:
  - {name: tags, expression: "object.spec.?additionalTags.orValue({})"}
  validations:
  - expression: >-
      object.spec.all(k, k == 'additionalTags' || k in oldObject.spec && object.spec[k] == oldObject.spec[k]) &&
      oldObject.spec.all(k, k == 'additionalTags' || k in object.spec)
  - expression: size(variables.tags) <= 50
  - expression: >-
      variables.tags.all(k, size(k) > 0 && size(k) <= 128 && size(variables.tags[k]) <= 256 && !k.startsWith('aws:') &&
      k.matches('^[a-zA-Z0-9\\s_.:=+@/-]*$') && variables.tags[k].matches('^[a-zA-Z0-9\\s_.:=+@/-]*$'))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: bench}
spec:
  policyName: bench
  validationActions: [Deny]
  matchResources:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: bench-policy}}

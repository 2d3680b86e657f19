{{/* Adds `verbs` on the group and resource of `on` to `rights`, in each of `namespaces` or else everywhere (""). */}}
{{- define "infragate.grant" -}}
{{- range $namespace := .namespaces | default (list "") }}
  {{- $rules := get $.rights $namespace | default dict }}
  {{- $key := print $.on.group "/" $.on.resource }}
  {{- $verbs := concat (dig $key "verbs" list $rules) $.verbs | uniq | sortAlpha }}
  {{- $_ := set $rules $key (dict "apiGroups" (list $.on.group) "resources" (list $.on.resource) "verbs" $verbs) }}
  {{- $_ := set $.rights $namespace $rules }}
{{- end }}
{{- end }}

{{/* A role with these `rules` and its binding to infragate, in a `namespace` or cluster-wide (""). */}}
{{- define "infragate.role" -}}
{{- $kind := empty .namespace | ternary "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
{{ include "infragate.metadata" . }}
rules:
{{- range .rules }}
- apiGroups: {{ toJson .apiGroups }}
  resources: {{ toJson .resources }}
  {{- with .resourceNames }}
  resourceNames: {{ toJson . }}
  {{- end }}
  verbs: [{{ join ", " .verbs }}]
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
{{ include "infragate.metadata" . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ $kind }}
  name: {{ include "infragate.name" .root }}{{ .suffix }}
subjects:
- kind: ServiceAccount
  name: {{ include "infragate.name" .root }}
  namespace: {{ quote .root.Release.Namespace }}
{{- end }}

{{- /* Bound to nobody. Binding it to infragate's ServiceAccount makes the API server skip every entry. */ -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "infragate.metadata" (dict "root" . "suffix" "-bypass" "namespace" "") }}
rules:
- apiGroups: [infragate.io]
  resources: [webhooks]
  resourceNames: [{{ include "infragate.name" . }}]
  verbs: [bypass]

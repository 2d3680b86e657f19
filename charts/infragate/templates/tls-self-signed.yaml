{{- if eq .Values.tls.mode "selfSigned" }}
{{- $secret := include "infragate.secretName" . }}
{{- /* The replicas fill it. With no `data` here, upgrades and GitOps tools leave theirs alone. */}}
apiVersion: v1
kind: Secret
{{ include "infragate.metadata" (dict "root" . "name" $secret) }}
type: Opaque

{{- /* `create` and `patch` bring a deleted Secret back by server-side apply, which RBAC can confine to one name. */}}
{{- $keep := dict "apiGroups" (list "") "resources" (list "secrets") "resourceNames" (list $secret) }}
{{- $_ := set $keep "verbs" (list "create" "get" "list" "patch" "update" "watch") }}
{{- include "infragate.role" (dict "root" . "suffix" "-tls" "namespace" .Release.Namespace "rules" (list $keep)) }}

{{- $inject := dict "apiGroups" (list "admissionregistration.k8s.io") "resourceNames" (list (include "infragate.name" .)) }}
{{- $_ := set $inject "resources" (list "mutatingwebhookconfigurations" "validatingwebhookconfigurations") }}
{{- $_ := set $inject "verbs" (list "get" "list" "patch" "watch") }}
{{- include "infragate.role" (dict "root" . "suffix" "-tls" "namespace" "" "rules" (list $inject)) }}
{{- end }}

{{- $bindings := include "infragate.bindings" . | fromYamlArray }}
{{- $annotations := deepCopy .Values.webhook.annotations }}
{{- if eq .Values.tls.mode "certManager" }}
  {{- $_ := set $annotations "cert-manager.io/inject-ca-from" (print .Release.Namespace "/" (include "infragate.name" .)) }}
{{- end }}
{{- range $phase, $kind := dict "mutate" "MutatingWebhookConfiguration" "validate" "ValidatingWebhookConfiguration" }}
{{- with include "infragate.webhooks" (dict "root" $ "phase" $phase "bindings" $bindings) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ $kind }}
{{ include "infragate.metadata" (dict "root" $ "namespace" "" "annotations" $annotations) }}
webhooks:
{{- . }}
{{- end }}
{{- end }}

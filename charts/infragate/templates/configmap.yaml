apiVersion: v1
kind: ConfigMap
{{ include "infragate.metadata" (dict "root" .) }}
data:
  config.yaml: |
    {{- include "infragate.config" . | fromJson | toYaml | nindent 4 }}
  {{- with .Values.tls.clientCA }}
  client-ca.crt: {{ quote . }}
  {{- end }}

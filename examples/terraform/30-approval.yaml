# A plan that replaces a node pool is approved
# refused: terraform.approve.destroy
apiVersion: infra.contrib.fluxcd.io/v1alpha2
kind: Terraform
metadata:
  name: aks
  namespace: flux-system
  annotations:
    infragate.io/protect: "true"
spec:
  interval: 10m
  sourceRef: {kind: GitRepository, name: infrastructure}
  storeReadablePlan: json
  approvePlan: plan-main-4f2a9c1d07

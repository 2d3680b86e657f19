# It is approved again, with an acknowledgement of exactly that
# warned: terraform.approve.destroy
apiVersion: infra.contrib.fluxcd.io/v1alpha2
kind: Terraform
metadata:
  name: aks
  namespace: flux-system
  annotations:
    infragate.io/protect: "true"
    infragate.io/allow-destroy: plan-main-4f2a9c1d07:cb71223d81ae
spec:
  interval: 10m
  sourceRef: {kind: GitRepository, name: infrastructure}
  storeReadablePlan: json
  approvePlan: plan-main-4f2a9c1d07

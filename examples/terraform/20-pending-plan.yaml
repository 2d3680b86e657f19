# The controller's part: the plan waits for approval
# verb: apply --server-side --subresource=status
apiVersion: infra.contrib.fluxcd.io/v1alpha2
kind: Terraform
metadata:
  name: aks
  namespace: flux-system
status:
  plan:
    pending: plan-main-4f2a9c1d07

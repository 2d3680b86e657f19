# A control plane that grows to three nodes gets two more zones
# warned: giantswarm.g8scontrolplane.expand-zones
apiVersion: infrastructure.giantswarm.io/v1alpha3
kind: G8sControlPlane
metadata:
  name: lab
  namespace: org-globex
  labels: {giantswarm.io/cluster: lab, giantswarm.io/organization: globex}
spec:
  replicas: 3

# A network pool cannot overlap the installation's ranges
# refused: giantswarm.networkpool.no-overlap
apiVersion: infrastructure.giantswarm.io/v1alpha3
kind: NetworkPool
metadata:
  name: lab
  namespace: org-globex
spec:
  cidrBlock: 10.0.0.0/15

# An organization with its AWS credential, a release and a cluster
apiVersion: v1
kind: Namespace
metadata:
  name: org-acme
---
apiVersion: security.giantswarm.io/v1alpha1
kind: Organization
metadata:
  name: acme
spec: {}
---
apiVersion: v1
kind: Secret
metadata:
  name: acme-aws
  namespace: org-acme
  labels:
    giantswarm.io/managed-by: credentiald
    giantswarm.io/organization: acme
stringData:
  aws.awsoperator.arn: arn:aws:iam::111122223333:role/operator
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  name: v18.2.0
spec:
  state: active
  date: "2023-02-01T12:00:00Z"
  apps: []
  components:
    - {name: aws-operator, version: 13.2.4}
    - {name: cluster-operator, version: 5.3.0}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: shop
  namespace: org-acme
  labels:
    giantswarm.io/cluster: shop
    giantswarm.io/organization: acme
    release.giantswarm.io/version: 18.2.0
spec: {}

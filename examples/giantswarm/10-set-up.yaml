# An organization, and two releases of which the newer is not out yet
apiVersion: v1
kind: Namespace
metadata:
  name: org-globex
---
apiVersion: security.giantswarm.io/v1alpha1
kind: Organization
metadata:
  name: globex
spec: {}
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  name: v18.4.0
spec:
  state: active
  date: "2023-05-02T12:00:00Z"
  apps: []
  components:
    - {name: aws-operator, version: 14.13.0}
    - {name: cluster-operator, version: 5.5.0}
---
apiVersion: release.giantswarm.io/v1alpha1
kind: Release
metadata:
  name: v19.0.0
spec:
  state: wip
  date: "2023-06-01T12:00:00Z"
  apps: []
  components:
    - {name: aws-operator, version: 14.17.0}
    - {name: cluster-operator, version: 5.6.1}

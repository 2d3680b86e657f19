# A whole cluster is created from bare manifests
# admitted
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: lab
  namespace: org-globex
  labels: {giantswarm.io/cluster: lab, giantswarm.io/organization: globex}
spec: {}
---
apiVersion: infrastructure.giantswarm.io/v1alpha3
kind: AWSCluster
metadata:
  name: lab
  namespace: org-globex
  labels: {giantswarm.io/cluster: lab, giantswarm.io/organization: globex}
---
apiVersion: infrastructure.giantswarm.io/v1alpha3
kind: G8sControlPlane
metadata:
  name: lab
  namespace: org-globex
  labels: {giantswarm.io/cluster: lab, giantswarm.io/organization: globex}
spec:
  replicas: 1
---
apiVersion: infrastructure.giantswarm.io/v1alpha3
kind: AWSControlPlane
metadata:
  name: lab
  namespace: org-globex
  labels: {giantswarm.io/cluster: lab, giantswarm.io/organization: globex}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: MachineDeployment
metadata:
  name: lab-workers
  namespace: org-globex
  labels: {giantswarm.io/cluster: lab, giantswarm.io/organization: globex}
spec:
  selector: {}
  template:
    spec:
      bootstrap: {}
      infrastructureRef: {apiVersion: infrastructure.giantswarm.io/v1alpha3, kind: AWSMachineDeployment, name: lab-workers}
---
apiVersion: infrastructure.giantswarm.io/v1alpha3
kind: AWSMachineDeployment
metadata:
  name: lab-workers
  namespace: org-globex
  labels: {giantswarm.io/cluster: lab, giantswarm.io/organization: globex}
spec:
  nodePool:
    description: Workers
    machine: {dockerVolumeSizeGB: 100, kubeletVolumeSizeGB: 100}
    scaling: {min: 1, max: 5}
  provider:
    worker: {instanceType: r6i.large}

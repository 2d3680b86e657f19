# A protected Terraform object, and its plan as tofu-controller stores it
apiVersion: v1
kind: Secret
metadata:
  name: tfplan-default-aks.json
  namespace: flux-system
  labels:
    infra.contrib.fluxcd.io/plan-name: aks.json
    infra.contrib.fluxcd.io/plan-workspace: default
  annotations:
    savedPlan: plan-main-4f2a9c1d07
data:
  # gzip < plan.json | base64
  tfplan: H4sIAAAAAAACA81TTWvcMBC9768wOof1JqQQek2gp55yLEGMpVlHxJbMSPK2Cf7vGcm7a5vsLm0JtBcJ9Objzbynt1VRiK2jFoLskbxxVnwtxPX6RlwliNC7SAqlegZbo2fwB78XxVs+OQK05qAECHiNhNTKl1ghWQzopWqiD0jrjpzOFXNO6zSmhBYs1DgDwq8OL1eaYkdGHH2gksiowBNkliJ2GgKKp6sJrpBHzSnCQps7jcRmg9bkYiePcAMhrSeFJDJSObs1tSTYJdi6UEBBCE2R0BEUw6wlbBPpv+wYoPY51+1srjKhw/BhLunRehNMP074kW6giMM+a7z3Rf5MTGlZPtk516x3WH2KqlPJ39dXY8Ml0poUC3BW6eMbvx52PKedgROMjE6RpY+VV2S63LfclAfVviXRfHnQo2RVe6P5B5XfjSLn3Tas750NYFi5R6TeKCz3m7kfW/hy8Ssykb6V3rxmko8BrAbS8uHWy/7LMq41lrWNNnDkzRKBn0fkenNELnsyL+RM97vc/XN9U0FQz//MOZf8YmPTnFrVKRstp/i/jDQ3yOasQW4nfyz15fNpNazeAYoiPncfBgAA
---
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

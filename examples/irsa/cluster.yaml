# The input of `infragate irsa update` and `infragate irsa render`: eksctl's own file.
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata:
  name: shop
  region: eu-west-1
iam:
  withOIDC: true
  serviceAccounts:
  - metadata: {namespace: billing, name: invoices}
    attachPolicyARNs:
    - arn:aws:iam::aws:policy/AmazonSESFullAccess
    attachPolicy:
      Version: 2012-10-17
      Statement:
      - Effect: Allow
        Action: [s3:GetObject, s3:PutObject]
        Resource: arn:aws:s3:::invoices/*
  - metadata: {namespace: kube-system, name: external-dns}
    wellKnownPolicies: {externalDNS: true}

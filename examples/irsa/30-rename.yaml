# A YAML template is never rewritten, so it is refused
# refused: irsa.role-name.guard
apiVersion: cloudformation.aws.m.upbound.io/v1beta1
kind: Stack
metadata: {name: invoices, namespace: irsa}
spec:
  forProvider:
    name: eksctl-shop-addon-iamserviceaccount-billing-invoices
    region: eu-west-1
    capabilities: [CAPABILITY_NAMED_IAM]
    templateBody: |
      Resources:
        Role1:
          Type: AWS::IAM::Role
          Properties:
            RoleName: !Sub ${AWS::Region}-invoices

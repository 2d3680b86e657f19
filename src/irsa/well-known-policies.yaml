# The permissions behind `wellKnownPolicies`, as eksctl grants them (https://github.com/eksctl-io/eksctl, Apache-2.0).
# `managed` lists ARNs, which a role gets in the order of this file. `inline` has statements by resource id.

- name: imageBuilder
  managed:
  - !Sub "arn:${AWS::Partition}:iam::aws:policy/AmazonEC2ContainerRegistryPowerUser"

- name: autoScaler
  inline:
    PolicyAutoScaling:
    - Effect: Allow
      Action:
      - autoscaling:DescribeAutoScalingGroups
      - autoscaling:DescribeAutoScalingInstances
      - autoscaling:DescribeLaunchConfigurations
      - autoscaling:DescribeScalingActivities
      - autoscaling:DescribeTags
      - ec2:DescribeInstanceTypes
      - ec2:DescribeLaunchTemplateVersions
      Resource: "*"
    - Effect: Allow
      Action:
      - autoscaling:SetDesiredCapacity
      - autoscaling:TerminateInstanceInAutoScalingGroup
      - ec2:DescribeImages
      - ec2:GetInstanceTypesFromInstanceRequirements
      - eks:DescribeNodegroup
      Resource: "*"

- name: awsLoadBalancerController
  inline:
    PolicyAWSLoadBalancerController:
    - Effect: Allow
      Action:
      - iam:CreateServiceLinkedRole
      Resource: "*"
      Condition:
        StringEquals: {"iam:AWSServiceName": "elasticloadbalancing.amazonaws.com"}
    - Effect: Allow
      Action:
      - ec2:DescribeAccountAttributes
      - ec2:DescribeAddresses
      - ec2:DescribeAvailabilityZones
      - ec2:DescribeInternetGateways
      - ec2:DescribeVpcs
      - ec2:DescribeVpcPeeringConnections
      - ec2:DescribeSubnets
      - ec2:DescribeSecurityGroups
      - ec2:DescribeInstances
      - ec2:DescribeNetworkInterfaces
      - ec2:DescribeTags
      - ec2:GetCoipPoolUsage
      - ec2:DescribeCoipPools
      - ec2:GetSecurityGroupsForVpc
      - ec2:DescribeIpamPools
      - ec2:DescribeRouteTables
      - elasticloadbalancing:DescribeLoadBalancers
      - elasticloadbalancing:DescribeLoadBalancerAttributes
      - elasticloadbalancing:DescribeListeners
      - elasticloadbalancing:DescribeListenerCertificates
      - elasticloadbalancing:DescribeSSLPolicies
      - elasticloadbalancing:DescribeRules
      - elasticloadbalancing:DescribeTargetGroups
      - elasticloadbalancing:DescribeTargetGroupAttributes
      - elasticloadbalancing:DescribeTargetHealth
      - elasticloadbalancing:DescribeTags
      - elasticloadbalancing:DescribeTrustStores
      - elasticloadbalancing:DescribeListenerAttributes
      - elasticloadbalancing:DescribeCapacityReservation
      Resource: "*"
    - Effect: Allow
      Action:
      - cognito-idp:DescribeUserPoolClient
      - acm:ListCertificates
      - acm:DescribeCertificate
      - iam:ListServerCertificates
      - iam:GetServerCertificate
      - waf-regional:GetWebACL
      - waf-regional:GetWebACLForResource
      - waf-regional:AssociateWebACL
      - waf-regional:DisassociateWebACL
      - wafv2:GetWebACL
      - wafv2:GetWebACLForResource
      - wafv2:AssociateWebACL
      - wafv2:DisassociateWebACL
      - shield:GetSubscriptionState
      - shield:DescribeProtection
      - shield:CreateProtection
      - shield:DeleteProtection
      Resource: "*"
    - Effect: Allow
      Action:
      - ec2:AuthorizeSecurityGroupIngress
      - ec2:RevokeSecurityGroupIngress
      Resource: "*"
    - Effect: Allow
      Action:
      - ec2:CreateSecurityGroup
      Resource: "*"
    - Effect: Allow
      Action:
      - ec2:CreateTags
      Resource: !Sub "arn:${AWS::Partition}:ec2:*:*:security-group/*"
      Condition:
        "Null": {"aws:RequestTag/elbv2.k8s.aws/cluster": "false"}
        StringEquals: {"ec2:CreateAction": "CreateSecurityGroup"}
    - Effect: Allow
      Action:
      - ec2:CreateTags
      - ec2:DeleteTags
      Resource: !Sub "arn:${AWS::Partition}:ec2:*:*:security-group/*"
      Condition:
        "Null": {"aws:RequestTag/elbv2.k8s.aws/cluster": "true", "aws:ResourceTag/elbv2.k8s.aws/cluster": "false"}
    - Effect: Allow
      Action:
      - ec2:AuthorizeSecurityGroupIngress
      - ec2:RevokeSecurityGroupIngress
      - ec2:DeleteSecurityGroup
      Resource: "*"
      Condition:
        "Null": {"aws:ResourceTag/elbv2.k8s.aws/cluster": "false"}
    - Effect: Allow
      Action:
      - elasticloadbalancing:CreateLoadBalancer
      - elasticloadbalancing:CreateTargetGroup
      Resource: "*"
      Condition:
        "Null": {"aws:RequestTag/elbv2.k8s.aws/cluster": "false"}
    - Effect: Allow
      Action:
      - elasticloadbalancing:CreateListener
      - elasticloadbalancing:DeleteListener
      - elasticloadbalancing:CreateRule
      - elasticloadbalancing:DeleteRule
      Resource: "*"
    - Effect: Allow
      Action:
      - elasticloadbalancing:AddTags
      - elasticloadbalancing:RemoveTags
      Resource:
      - !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:targetgroup/*/*"
      - !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:loadbalancer/net/*/*"
      - !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:loadbalancer/app/*/*"
      Condition:
        "Null": {"aws:RequestTag/elbv2.k8s.aws/cluster": "true", "aws:ResourceTag/elbv2.k8s.aws/cluster": "false"}
    - Effect: Allow
      Action:
      - elasticloadbalancing:AddTags
      - elasticloadbalancing:RemoveTags
      Resource:
      - !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:listener/net/*/*/*"
      - !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:listener/app/*/*/*"
      - !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:listener-rule/net/*/*/*"
      - !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:listener-rule/app/*/*/*"
    - Effect: Allow
      Action:
      - elasticloadbalancing:ModifyLoadBalancerAttributes
      - elasticloadbalancing:SetIpAddressType
      - elasticloadbalancing:SetSecurityGroups
      - elasticloadbalancing:SetSubnets
      - elasticloadbalancing:DeleteLoadBalancer
      - elasticloadbalancing:ModifyTargetGroup
      - elasticloadbalancing:ModifyTargetGroupAttributes
      - elasticloadbalancing:DeleteTargetGroup
      - elasticloadbalancing:ModifyListenerAttributes
      - elasticloadbalancing:ModifyCapacityReservation
      - elasticloadbalancing:ModifyIpPools
      Resource: "*"
      Condition:
        "Null": {"aws:ResourceTag/elbv2.k8s.aws/cluster": "false"}
    - Effect: Allow
      Action:
      - elasticloadbalancing:AddTags
      Resource:
      - !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:targetgroup/*/*"
      - !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:loadbalancer/net/*/*"
      - !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:loadbalancer/app/*/*"
      Condition:
        "Null": {"aws:RequestTag/elbv2.k8s.aws/cluster": "false"}
        StringEquals: {"elasticloadbalancing:CreateAction": ["CreateTargetGroup", "CreateLoadBalancer"]}
    - Effect: Allow
      Action:
      - elasticloadbalancing:RegisterTargets
      - elasticloadbalancing:DeregisterTargets
      Resource: !Sub "arn:${AWS::Partition}:elasticloadbalancing:*:*:targetgroup/*/*"
    - Effect: Allow
      Action:
      - elasticloadbalancing:SetWebAcl
      - elasticloadbalancing:ModifyListener
      - elasticloadbalancing:AddListenerCertificates
      - elasticloadbalancing:RemoveListenerCertificates
      - elasticloadbalancing:ModifyRule
      - elasticloadbalancing:SetRulePriorities
      Resource: "*"

- name: externalDNS
  inline:
    PolicyExternalDNSChangeSet:
    - Effect: Allow
      Action:
      - route53:ChangeResourceRecordSets
      Resource: !Sub "arn:${AWS::Partition}:route53:::hostedzone/*"
    PolicyExternalDNSHostedZones:
    - Effect: Allow
      Action:
      - route53:ListHostedZones
      - route53:ListResourceRecordSets
      - route53:ListTagsForResource
      Resource: "*"

- name: certManager
  inline:
    PolicyCertManagerChangeSet:
    - Effect: Allow
      Action:
      - route53:ChangeResourceRecordSets
      Resource: !Sub "arn:${AWS::Partition}:route53:::hostedzone/*"
    PolicyCertManagerGetChange:
    - Effect: Allow
      Action:
      - route53:GetChange
      Resource: !Sub "arn:${AWS::Partition}:route53:::change/*"
    PolicyCertManagerHostedZones:
    - Effect: Allow
      Action:
      - route53:ListResourceRecordSets
      - route53:ListHostedZonesByName
      Resource: "*"

- name: ebsCSIController
  managed:
  - !Sub "arn:${AWS::Partition}:iam::aws:policy/service-role/AmazonEBSCSIDriverPolicy"

- name: efsCSIController
  inline:
    PolicyEFSCSIController:
    - Effect: Allow
      Action:
      - elasticfilesystem:DescribeAccessPoints
      - elasticfilesystem:DescribeFileSystems
      Resource: "*"
    - Effect: Allow
      Action:
      - elasticfilesystem:CreateAccessPoint
      Resource: "*"
      Condition:
        StringLike: {"aws:RequestTag/efs.csi.aws.com/cluster": "true"}
    - Effect: Allow
      Action:
      - elasticfilesystem:TagResource
      Resource: "*"
      Condition:
        StringLike: {"aws:RequestTag/efs.csi.aws.com/cluster": "true"}
    - Effect: Allow
      Action:
      - elasticfilesystem:DeleteAccessPoint
      Resource: "*"
      Condition:
        StringLike: {"aws:ResourceTag/efs.csi.aws.com/cluster": "true"}

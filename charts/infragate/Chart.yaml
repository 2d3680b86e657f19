apiVersion: v2
name: infragate
description: An admission webhook that defaults and checks cluster infrastructure
type: application
version: 0.1.0
appVersion: 0.1.0
# For matchConditions.
kubeVersion: ">=1.30.0-0"
keywords: [admission, webhook, cluster-api, aws]
annotations:
  artifacthub.io/license: Apache-2.0

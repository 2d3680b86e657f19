# A template that scales a pool loses the control plane
# defaulted: metadata.annotations[infragate.io/arm-normalized]: "scale"
# defaulted: spec.forProvider.templateContent
apiVersion: resources.azure.upbound.io/v1beta1
kind: ResourceGroupTemplateDeployment
metadata:
  name: scale-prod
  annotations:
    infragate.io/arm-normalize: scale
spec:
  deletionPolicy: Orphan
  forProvider:
    resourceGroupName: prod
    deploymentMode: Incremental
    templateContent: |
      {"resources": [
        {"name": "[variables('masterVMNamePrefix')]", "type": "Microsoft.Compute/virtualMachines"},
        {"name": "[variables('webVMNamePrefix')]", "type": "Microsoft.Compute/virtualMachineScaleSets"}
      ]}

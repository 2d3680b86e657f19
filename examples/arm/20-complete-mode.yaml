# It is switched to Complete mode
# refused: arm.complete-mode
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
    deploymentMode: Complete
    templateContent: |
      {"resources": [
        {"name": "[variables('masterVMNamePrefix')]", "type": "Microsoft.Compute/virtualMachines"},
        {"name": "[variables('webVMNamePrefix')]", "type": "Microsoft.Compute/virtualMachineScaleSets"}
      ]}

# It covers the Namespace
# verb: delete
# refused: guard.delete.namespace
apiVersion: v1
kind: Namespace
metadata: {name: guard}

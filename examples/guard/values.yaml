# The giantswarm pack refuses Clusters that are not Giant Swarm's, so this story's namespace is kept from it.
webhook:
  packs:
    giantswarm:
      namespaceSelector:
        matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [guard]}]

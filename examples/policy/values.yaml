config:
  policy:
  - namespaces: [prod-*]
    requiredTags: [owner]
    regions: [eu-*]
    instanceTypes: [m7i.*, c7g.large]
    message: "Questions go to #platform."

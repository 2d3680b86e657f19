# The tools that a target needs come from PATH, or else are installed into .tools.
export PATH := $(CURDIR)/.tools/venv/bin:$(PATH):$(CURDIR)/.tools/bin

CLUSTER_TOOLS := etcd kube-apiserver kubectl helm

.PHONY: help test generate soak bench

help: ## Show this list
	@awk -F ':.*## ' 'NF > 1 { printf "make %-12s %s\n", $$1, $$2 }' Makefile

test: ## Run every test, those against a real API server included
	@hack/tools $(CLUSTER_TOOLS) tofu requirements.txt
	cargo test --locked --no-fail-fast

generate: ## Rewrite the files that derive from the rules and the chart
	@hack/tools helm
	UPDATE_GENERATED=1 cargo test --lib generated

soak: ## Restart, upgrade and overload infragate in the cluster that KUBECONFIG names
	@hack/tools kubectl helm
	hack/soak

bench: ## Measure the cost of a review
	benches/run

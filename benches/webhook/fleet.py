"""A Giant Swarm installation of any size, and the reviews of its new AWSClusters."""

import base64
import random
from collections.abc import Iterator

from .cluster import Cluster, namespace
from .load import Json

INFRASTRUCTURE = "infrastructure.giantswarm.io/v1alpha3"
CLUSTER_API = "cluster.x-k8s.io/v1beta1"
CLUSTERS_PER_ORGANIZATION = 10
LOOKED_UP = ["clusters", "releases", "organizations", "secrets"]


def populate(cluster: Cluster, clusters: int, unrelated_secrets: int) -> None:
    organizations = sorted({organization_of(number) for number in range(clusters)})
    cluster.create(namespace(f"org-{name}") for name in organizations)
    cluster.create(release(f"18.{minor}.0") for minor in range(20))
    cluster.create(manifest for name in organizations for manifest in organization(name))
    cluster.create(manifest for number in range(clusters) for manifest in cluster_objects(number))
    data = {"blob": base64.b64encode(random.Random(1).randbytes(10 * 1024)).decode()}
    cluster.create(
        manifest("v1", "Secret", f"unrelated-{number}", {"namespace": "default"}, data=data)
        for number in range(unrelated_secrets)
    )


def manifest(api_version: str, kind: str, name: str, metadata: Json, **content: Json) -> Json:
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, **metadata}, **content}


def organization_of(number: int) -> str:
    return f"team{number // CLUSTERS_PER_ORGANIZATION}"


def organization(name: str) -> Iterator[Json]:
    labels = {"giantswarm.io/managed-by": "credentiald", "giantswarm.io/organization": name}
    yield manifest("security.giantswarm.io/v1alpha1", "Organization", name, {}, spec={})
    yield manifest("v1", "Secret", "credential", {"namespace": f"org-{name}", "labels": labels})


def release(version: str) -> Json:
    names = ["app-operator", "aws-operator", "calico", "cert-operator", "cluster-operator", "etcd", "kubernetes"]
    components = [{"name": name, "version": "3.2.1"} for name in names]
    spec = {"state": "active", "date": "2026-01-01T00:00:00Z", "apps": [], "components": components}
    return manifest("release.giantswarm.io/v1alpha1", "Release", f"v{version}", {}, spec=spec)


def identity(number: int) -> tuple[str, Json]:
    name, owner = f"c{number:04}", organization_of(number)
    labels = {"giantswarm.io/cluster": name, "giantswarm.io/organization": owner}
    return name, {"namespace": f"org-{owner}", "labels": labels}


def cluster_objects(number: int) -> Iterator[Json]:
    name, metadata = identity(number)
    metadata["labels"] |= {
        "cluster.x-k8s.io/cluster-name": name,
        "release.giantswarm.io/version": f"18.{number % 20}.0",
        "aws-operator.giantswarm.io/version": "3.2.1",
        "cluster-operator.giantswarm.io/version": "3.2.1",
        "giantswarm.io/control-plane": name,
        "giantswarm.io/machine-deployment": name,
    }
    zones = ["eu-central-1a", "eu-central-1b", "eu-central-1c"]
    provider = {"region": "eu-central-1", "pods": {"cidrBlock": "10.2.0.0/16"}}
    pool = {"availabilityZones": zones, "worker": {"instanceType": "m5.xlarge"}}
    specs: list[tuple[str, str, Json]] = [
        (CLUSTER_API, "Cluster", {"infrastructureRef": {"kind": "AWSCluster", "name": name}}),
        (CLUSTER_API, "MachineDeployment", {"clusterName": name}),
        (INFRASTRUCTURE, "AWSCluster", {"cluster": {"description": name}, "provider": provider}),
        (INFRASTRUCTURE, "AWSControlPlane", {"availabilityZones": zones, "instanceType": "m5.xlarge"}),
        (INFRASTRUCTURE, "G8sControlPlane", {"replicas": 3}),
        (INFRASTRUCTURE, "AWSMachineDeployment", {"provider": pool}),
    ]
    return (manifest(api_version, kind, name, metadata, spec=spec) for api_version, kind, spec in specs)


def new_aws_cluster(number: int) -> Json:
    """A bare one, whose defaults come from its Cluster, the Release and the credential Secret."""
    name, metadata = identity(number)
    kind = {"group": "infrastructure.giantswarm.io", "version": "v1alpha3", "kind": "AWSCluster"}
    request = {
        "uid": f"review-{number}",
        "kind": kind,
        "resource": {"group": kind["group"], "version": "v1alpha3", "resource": "awsclusters"},
        "name": name,
        "namespace": metadata["namespace"],
        "operation": "CREATE",
        "userInfo": {"username": "admin", "groups": ["system:masters", "system:authenticated"]},
        "object": manifest(INFRASTRUCTURE, "AWSCluster", name, metadata, spec={"cluster": {"dns": {}}, "provider": {}}),
        "dryRun": False,
    }
    return {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}

"""What each way of checking adds to an update through the real API server."""

import base64
import statistics
import time
from pathlib import Path

from .cluster import Cluster, collection, namespace
from .load import Json, Webhook
from .processes import BENCHES

UPDATES = 3000
WAYS = {
    "bench-none": "no webhook",
    "bench-policy": "ValidatingAdmissionPolicy",
    "bench-validate": "infragate, validation alone",
    "bench-both": "infragate, both phases",
    "bench-opa": "OPA",
}


def measure(cluster: Cluster, ours: Webhook, opa: Webhook, certificate: Path, profile: Json) -> dict[str, list[float]]:
    """The median and p99 of each way in milliseconds. Each has a namespace, and they take turns."""
    cluster.reconnect()
    profiles = [
        {key: profile[key] for key in ("apiVersion", "kind", "spec")}
        | {"metadata": {"name": "batch", "namespace": way, "labels": profile["metadata"]["labels"]}}
        for way in WAYS
    ]
    cluster.create(map(namespace, WAYS))
    cluster.create(profiles)
    paths = {way: f"{collection(stored)}/batch" for way, stored in zip(WAYS, profiles)}
    register(cluster, ours, opa, certificate)
    for way in list(WAYS)[1:]:
        wait_until_enforced(cluster, paths[way])

    times: dict[str, list[float]] = {way: [] for way in WAYS}
    for update in range(UPDATES):
        for way, path in paths.items():
            start = time.perf_counter()
            status, body = cluster.call("PATCH", path, {"spec": {"additionalTags": {"update": str(update)}}})
            times[way].append((time.perf_counter() - start) * 1000)
            if status != 200:
                raise ValueError(f"{way}: {body.decode()}")
    return {WAYS[way]: [statistics.median(taken), statistics.quantiles(taken, n=100)[98]] for way, taken in times.items()}


def register(cluster: Cluster, ours: Webhook, opa: Webhook, certificate: Path) -> None:
    def configuration(phase: str, way: str, url: str) -> Json:
        rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["UPDATE"], "resources": ["awsfargateprofiles"]}
        webhook = {
            "name": f"{way}.example.com",
            "clientConfig": {"url": url, "caBundle": base64.b64encode(certificate.read_bytes()).decode()},
            "rules": [rule],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": way}},
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
        }
        kind = f"{phase}WebhookConfiguration"
        return {"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": {"name": way}, "webhooks": [webhook]}

    cluster.kubectl("apply", "-f", str(BENCHES / "fargate-policy.yaml"))
    cluster.create(
        [
            configuration("Validating", "bench-validate", f"{ours.url}/validate"),
            configuration("Validating", "bench-both", f"{ours.url}/validate"),
            configuration("Mutating", "bench-both", f"{ours.url}/mutate"),
            configuration("Validating", "bench-opa", f"{opa.url}/"),
        ]
    )


def wait_until_enforced(cluster: Cluster, path: str) -> None:
    for _ in range(100):
        _, body = cluster.call("PATCH", f"{path}?dryRun=All", {"spec": {"roleName": "other"}})
        if b"denied" in body:
            return
        time.sleep(0.2)
    raise TimeoutError(f"{path} can still be changed: {body.decode()}")

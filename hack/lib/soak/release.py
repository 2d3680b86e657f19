"""The release under test."""

import json
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from soak.cluster import NAME, PATIENCE, Api, kubectl, listening, run, wait_until
from soak.stream import GROUP, OURS, PROFILES, Tally, apply, streaming

CHART = Path(__file__).parents[3] / "charts" / "infragate"
VALIDATING = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"
CRD_NAME = f"awsfargateprofiles.{GROUP}"
ANYTHING = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
CRD = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": CRD_NAME},
    "spec": {
        "group": GROUP,
        "names": {"kind": "AWSFargateProfile", "plural": "awsfargateprofiles"},
        "scope": "Namespaced",
        "versions": [{"name": "v1beta2", "served": True, "storage": True, "schema": ANYTHING}],
    },
}


class Result(NamedTuple):
    passed: bool
    summary: str


class Pod(NamedTuple):
    name: str
    address: str
    container: str
    restarts: int
    is_ready: bool

    @staticmethod
    def of(pod: Any) -> "Pod":
        status: Any = next(iter(pod["status"].get("containerStatuses", [])), {})
        return Pod(
            name=pod["metadata"]["name"],
            address=pod["status"].get("podIP", ""),
            container=status.get("containerID", "").rpartition("/")[2],
            restarts=status.get("restartCount", 0),
            is_ready=status.get("ready", False) and "deletionTimestamp" not in pod["metadata"],
        )

    def logged(self, message: str) -> list[Any]:
        return [line for line in map(json.loads, kubectl("logs", self.name).splitlines()) if line["message"] == message]


@dataclass
class Release:
    image: str
    direct: bool
    kill_with: list[str] | None
    proxy: int

    def __post_init__(self) -> None:
        self.api = Api(self.proxy)

    def helm(self, *arguments: str, stdin: object = None) -> None:
        run("helm", "--namespace", NAME, *arguments, "--wait", f"--timeout={PATIENCE}s", stdin=stdin)

    def upgrade(self, **changes: object) -> None:
        """Returns once the pods of the last revision are gone."""
        repository, _, tag = self.image.rpartition(":")
        values = {
            "image": {"repository": repository, "tag": tag},
            "config": {"packs": ["capa"]},
            "webhook": {"objectSelector": {"matchLabels": OURS}},
        }
        self.helm("upgrade", "--install", NAME, str(CHART), "--values=-", stdin=values | changes)
        self.await_rollout()

    def reset(self, **changes: object) -> None:
        self.upgrade(**changes)
        self.await_service()

    def await_service(self) -> None:
        """kube-proxy lags behind readiness."""
        wait_until("applies pass", lambda: not any(apply(self.api, "probe") for _ in range(20)))

    def await_rollout(self) -> None:
        def is_over() -> bool:
            deployment = self.api.get(f"/apis/apps/v1/namespaces/{NAME}/deployments/{NAME}")
            status, replicas, pods = deployment["status"], deployment["spec"]["replicas"], self.pods()
            is_current = status.get("observedGeneration") == deployment["metadata"]["generation"]
            is_updated = is_current and status.get("updatedReplicas", 0) == status.get("replicas", 0) == replicas
            return is_updated and [pod.is_ready for pod in pods] == [True] * replicas

        wait_until("the rollout is over", is_over)

    def pods(self) -> list[Pod]:
        return [Pod.of(pod) for pod in self.api.get(f"/api/v1/namespaces/{NAME}/pods")["items"]]

    def stream(self) -> AbstractContextManager[Tally]:
        return streaming(self.proxy)


@contextmanager
def installed(image: str, direct: bool, kill_with: list[str] | None) -> Iterator[Release]:
    """Removes what it made, and only that, however the soak ends."""
    with ExitStack() as undo:
        kubectl("create", "namespace", NAME)
        undo.callback(kubectl, "delete", "namespace", NAME, "--timeout=120s")
        kubectl("label", "namespace", NAME, "pod-security.kubernetes.io/enforce=restricted")
        if not kubectl("get", "crd", CRD_NAME, "--ignore-not-found"):
            kubectl("create", "--filename=-", stdin=CRD)
            undo.callback(kubectl, "delete", "crd", CRD_NAME, "--timeout=120s")
        undo.callback(run, "helm", "--namespace", NAME, "uninstall", NAME, "--ignore-not-found")
        release = Release(image, direct, kill_with, undo.enter_context(listening("proxy", "--port=0")))
        wait_until("the CRD is served", lambda: release.api.request("GET", PROFILES)[0] == 200)
        yield release

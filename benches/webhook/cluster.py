"""A throwaway API server on loopback, spoken to over kept connections."""

import http.client
import json
import ssl
import subprocess
import threading
import urllib.parse
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .load import Json, compact, loopback


class Cluster:
    def __init__(self, kubeconfig: Path) -> None:
        self.kubeconfig = kubeconfig
        config = json.loads(self.kubectl("config", "view", "--raw", "--minify", "-o", "json"))
        cluster = config["clusters"][0]["cluster"]
        self.address = urllib.parse.urlsplit(loopback(cluster["server"])).netloc
        self.tls = ssl.create_default_context(cafile=cluster["certificate-authority"])
        self.token = config["users"][0]["user"]["token"]
        self.local = threading.local()

    def kubectl(self, *arguments: str) -> str:
        return subprocess.check_output(["kubectl", f"--kubeconfig={self.kubeconfig}", *arguments], text=True)

    def call(self, method: str, path: str, body: Json | None = None) -> tuple[int, bytes]:
        if not hasattr(self.local, "connection"):
            self.local.connection = http.client.HTTPSConnection(self.address, context=self.tls, timeout=60)
        media_type = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": media_type}
        self.local.connection.request(method, path, body and compact(body).encode(), headers)
        response = self.local.connection.getresponse()
        return response.status, response.read()

    def reconnect(self) -> None:
        """The API server closes a connection that has been idle for long."""
        self.local = threading.local()

    def create(self, manifests: Iterable[Json]) -> None:
        def create_one(manifest: Json) -> None:
            status, body = self.call("POST", collection(manifest), manifest)
            if status not in (201, 409):
                raise ValueError(f"cannot create a {manifest['kind']}: {body.decode()}")

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(create_one, manifests))

    def reads_of(self, resources: Iterable[str]) -> int:
        """How many gets and lists of these the API server has served, by its own count."""
        wanted = [f'resource="{resource}"' for resource in resources]
        return sum(
            int(float(line.split()[-1]))
            for line in self.kubectl("get", "--raw", "/metrics").splitlines()
            if line.startswith("apiserver_request_total{")
            and ('verb="GET"' in line or 'verb="LIST"' in line)
            and any(resource in line for resource in wanted)
        )


def collection(manifest: Json) -> str:
    version, namespace = manifest["apiVersion"], manifest["metadata"].get("namespace")
    kind = manifest["kind"].lower()
    root = f"/apis/{version}" if "/" in version else f"/api/{version}"
    return f"{root}/namespaces/{namespace}/{kind}s" if namespace else f"{root}/{kind}s"


def namespace(name: str) -> Json:
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}

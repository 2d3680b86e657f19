"""More than a replica takes on. One replica runs, so that the stream has to share it with the load."""

import base64
import http.client
import json
import re
import resource
import socket
import ssl
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

from soak.certificates import secret
from soak.cluster import NAME, PATIENCE, Failure, kubectl, listening
from soak.release import Release, Result
from soak.stream import GROUP, profile

PORT = 8443
BODIES, BODY_BYTES, WAVES = 64, 7 << 20, 3
CONNECTIONS, HOLD_SECONDS = 1000, 30


class Target:
    """The one replica."""

    def __init__(self, release: Release) -> None:
        self.release = release
        [self.pod] = release.pods()
        self.tls = ssl.create_default_context(cadata=base64.b64decode(secret(release)["ca.crt"]).decode())

    def connect(self, address: tuple[str, int]) -> socket.socket:
        return self.tls.wrap_socket(tcp(address), server_hostname=f"{NAME}.{NAME}.svc")

    def post(self, body: bytes, together: threading.Barrier) -> int:
        """With no direct route, through the API server's proxy: in a port-forward, bodies block one another."""
        together.wait(PATIENCE)
        if self.release.direct:
            connection, path = self.connect((self.pod.address, PORT)), "/validate"
        else:
            connection = tcp(("127.0.0.1", self.release.proxy))
            path = f"/api/v1/namespaces/{NAME}/pods/https:{self.pod.name}:{PORT}/proxy/validate"
        with connection, http.client.HTTPResponse(connection) as response:
            # A refusal may come, and the proxy hang up, before the body is sent.
            with suppress(ConnectionError):
                connection.sendall(head(path, len(body)))
                connection.sendall(body)
            response.begin()
            return response.status


def tcp(address: tuple[str, int]) -> socket.socket:
    return socket.create_connection(address, timeout=60)


def head(path: str, length: int) -> bytes:
    lines = [f"POST {path} HTTP/1.1", "Host: localhost", "Content-Type: application/json", f"Content-Length: {length}"]
    return "\r\n".join([*lines, "", ""]).encode()


def review(spec: dict[str, object]) -> bytes:
    request = {
        "uid": "soak",
        "kind": {"group": GROUP, "version": "v1beta2", "kind": "AWSFargateProfile"},
        "operation": "CREATE",
        "object": profile("large", {}) | {"spec": spec},
    }
    envelope = {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}
    return json.dumps(envelope).encode().ljust(BODY_BYTES)


def large_bodies(release: Release) -> Result:
    """Half hold one long string, and half as many small values as a review may."""
    long_text = review({"roleName": "<\n" * (BODY_BYTES // 3 - 1000)})
    many_values = review({"selectors": [{"namespace": "n" * 50}] * 95_000})

    def load(target: Target) -> str:
        together = threading.Barrier(BODIES)

        def post(body: bytes) -> str:
            try:
                return f"HTTP {target.post(body, together)}"
            except (OSError, http.client.HTTPException, threading.BrokenBarrierError) as error:
                return type(error).__name__

        with ThreadPoolExecutor(BODIES) as clients:
            answers = Counter(clients.map(post, [long_text, many_values] * (BODIES // 2 * WAVES)))
        if not answers["HTTP 200"]:
            raise Failure(f"no large body was judged: {dict(answers)}")
        counts = ", ".join(f"{count} {answer}" for answer, count in sorted(answers.items()))
        return f"{WAVES} waves of {BODIES} bodies of {BODY_BYTES >> 20} MiB ({counts})"

    return under(load, release)


def idle_and_slow_connections(release: Release) -> Result:
    """A quarter each: silent before TLS, silent after it, dripping a header, and dripping a body."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(4 * CONNECTIONS, most) if most > 0 else 4 * CONNECTIONS, most))

    def load(target: Target) -> str:
        with ExitStack() as held:
            address = (target.pod.address, PORT)
            if not release.direct:
                address = ("127.0.0.1", held.enter_context(listening("port-forward", target.pod.name, f":{PORT}")))
            dripping = []
            for opening in [b"", b"POST /validate HTTP/1.1\r\nSlow: ", head("/validate", 100_000)]:
                for _ in range(CONNECTIONS // 4):
                    connection = held.enter_context(target.connect(address))
                    connection.sendall(opening)
                    dripping += [connection] if opening else []
            for _ in range(CONNECTIONS // 4):
                held.enter_context(tcp(address))
            for _ in range(HOLD_SECONDS):
                for connection in dripping:
                    with suppress(OSError):
                        connection.send(b" ")
                time.sleep(1)
        return f"{CONNECTIONS:,} idle or slow connections for {HOLD_SECONDS} s"

    return under(load, release)


def under(load: Callable[[Target], str], release: Release) -> Result:
    release.reset(replicas=1, podAnnotations={"load": str(time.time())})
    target = Target(release)
    with release.stream() as tally:
        summary = load(target)
    memory = peak_memory(target.pod.name)
    release.await_service()
    restarts = sum(pod.restarts for pod in release.pods())
    return Result(tally.is_clean() and not restarts, f"{summary}: {restarts} restarts, peak memory {memory}; {tally}")


def peak_memory(pod: str) -> str:
    """As the kubelet reports it, which not every cluster allows."""
    series = rf'^container_memory_max_usage_bytes{{.*pod="{pod}"}} (\S+)'
    with suppress(Failure):
        node = kubectl("get", "pod", pod, "--output=jsonpath={.spec.nodeName}")
        # cAdvisor samples every 10 to 20 s.
        time.sleep(20)
        metrics = kubectl("get", "--raw", f"/api/v1/nodes/{node}/proxy/metrics/cadvisor")
        if peak := max(map(float, re.findall(series, metrics, re.MULTILINE)), default=0):
            return f"{peak / 2**20:.0f} MiB"
    return "unknown"

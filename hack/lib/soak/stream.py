"""The steady stream of applies."""

import itertools
import re
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from soak.cluster import NAME, Api

GROUP = "infrastructure.cluster.x-k8s.io"
PROFILES = f"/apis/{GROUP}/v1beta2/namespaces/{NAME}/awsfargateprofiles"
# The release's objectSelector.
OURS = {"infragate.io/soak": "true"}
CLUSTER_LABEL = "cluster.x-k8s.io/cluster-name"
CLIENTS = 2
PAUSE = 0.01

serial = itertools.count()


def profile(name: str, annotations: dict[str, str]) -> dict[str, Any]:
    return {
        "apiVersion": f"{GROUP}/v1beta2",
        "kind": "AWSFargateProfile",
        "metadata": {"name": name, "labels": {**OURS, CLUSTER_LABEL: "wrong"}, "annotations": annotations},
        "spec": {"clusterName": "soak"},
    }


def apply(api: Api, name: str, annotations: dict[str, str] | None = None) -> str | None:
    """One stored change, which passes both webhooks. Returns what went wrong, an unmutated object included."""
    changed = profile(name, {"serial": str(next(serial)), **(annotations or {})})
    status, answer = api.request("PATCH", f"{PROFILES}/{name}?fieldManager=soak&force=true", changed)
    if status not in (200, 201):
        return re.sub(r":\d{5}\b", ":PORT", answer["message"])
    return None if answer["metadata"]["labels"][CLUSTER_LABEL] == "soak" else "admitted without being mutated"


class Tally:
    def __init__(self) -> None:
        self.seconds: list[float] = []
        self.failures: list[str] = []

    def __str__(self) -> str:
        slowest = max(self.seconds, default=0) * 1000
        return f"{len(self.failures)} of {len(self.seconds):,} applies failed (slowest {slowest:.0f} ms)"

    def is_clean(self) -> bool:
        return bool(self.seconds) and not self.failures


@contextmanager
def repeating(*actions: Callable[[], None]) -> Iterator[None]:
    """Repeats each action in a thread of its own."""
    stopped = threading.Event()

    def repeat(action: Callable[[], None]) -> None:
        while not stopped.wait(PAUSE):
            action()

    threads = [threading.Thread(target=repeat, args=[action], daemon=True) for action in actions]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopped.set()
        for thread in threads:
            thread.join()


@contextmanager
def streaming(port: int) -> Iterator[Tally]:
    tally = Tally()

    def client(name: str) -> Callable[[], None]:
        api = Api(port)

        def apply_once() -> None:
            started = time.monotonic()
            if failure := apply(api, name):
                tally.failures.append(failure)
            tally.seconds.append(time.monotonic() - started)

        return apply_once

    with repeating(*(client(f"stream-{number}") for number in range(CLIENTS))):
        yield tally
    for failure, count in Counter(tally.failures).most_common(5):
        print(f"  {count} times: {failure}", file=sys.stderr)

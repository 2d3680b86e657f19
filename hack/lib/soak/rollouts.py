"""Pods that come and go."""

import time
from concurrent.futures import ThreadPoolExecutor

from soak.cluster import NAME, Api, kubectl, run, wait_until
from soak.release import VALIDATING, Release, Result
from soak.stream import PROFILES, apply, repeating

RESTARTS = 10
APPLIES = 10_000


def restart_upgrade_and_roll_back(release: Release) -> Result:
    restarts = 0
    with release.stream() as tally:
        release.upgrade(podAnnotations={"upgraded": "true"}, config={"packs": ["capa"], "exempt": {"users": ["none"]}})
        release.helm("rollback", NAME)
        release.await_rollout()
        while restarts < RESTARTS or len(tally.seconds) < APPLIES:
            kubectl("rollout", "restart", f"deployment/{NAME}")
            release.await_rollout()
            restarts += 1
    return Result(tally.is_clean(), f"an upgrade, a rollback and {restarts} rolling restarts: {tally}")


def turn_a_pack_on(release: Release) -> Result:
    """Watches the new entries get their caBundle, and tries all along a deletion that the new pack refuses."""
    apply(release.api, "protected", {"infragate.io/protect": "true"})
    deleter, states = Api(release.proxy), Api(release.proxy).watch(VALIDATING, NAME)
    answers: list[tuple[float, int]] = []

    def try_deleting() -> None:
        status, _ = deleter.request("DELETE", f"{PROFILES}/protected?dryRun=All")
        answers.append((time.monotonic(), status))

    def time_without_bundle() -> tuple[float, float]:
        lacking = (any("caBundle" not in entry["clientConfig"] for entry in state["webhooks"]) for state in states)
        begins = next(time.monotonic() for lacks in lacking if lacks)
        return begins, next(time.monotonic() for lacks in lacking if not lacks)

    with ThreadPoolExecutor() as background, release.stream() as tally, repeating(try_deleting):
        window = background.submit(time_without_bundle)
        release.upgrade(config={"packs": ["capa", "guard"]})
        begins, ends = window.result()
        wait_until("the new pack refuses", lambda: answers[-1][1] == 403)
    failed = sum(status not in (200, 403) for _, status in answers)
    unchecked = max(at for at, status in answers if status != 403) - begins
    return Result(
        tally.is_clean(),
        f"new entries had no caBundle for {(ends - begins) * 1000:.0f} ms and {failed} calls to them failed; "
        f"the pack was in force after {unchecked:.1f} s; other packs: {tally}",
    )


def kill_a_replica(release: Release) -> Result:
    victim = release.pods()[0]

    def is_back() -> bool:
        return [pod.is_ready and pod.container != victim.container for pod in release.pods()] == [True, True]

    with release.stream() as tally:
        wait_until("the stream flows", lambda: len(tally.seconds) >= 100)
        killed = time.monotonic()
        if release.kill_with:
            run(*release.kill_with, victim.container)
        else:
            kubectl("delete", "pod", victim.name, "--grace-period=0", "--force")
        wait_until("the replica is back", is_back)
        took = time.monotonic() - killed
        release.await_service()
    how = "SIGKILL" if release.kill_with else "a forced deletion"
    return Result(True, f"back {took:.1f} s after {how}: {tally}")

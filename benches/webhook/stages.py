"""The measurements. Each yields its rows: what was measured, ours, and what it stands beside."""

import copy
import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from . import chart, fleet, latency
from .cluster import Cluster
from .load import Json, Load, Webhook, compact, race
from .processes import BENCHES, Processes

Rows = Iterator[tuple[str, str, str]]

SMALL_FLEET, LARGE_FLEET, UNRELATED_SECRETS = 50, 5000, 20_000
GIANTSWARM_PATH = "/mutate/v1alpha3/awscluster"


@dataclass
class Bench:
    processes: Processes
    cluster: Cluster
    floor: Path
    capa: Webhook | None
    giantswarm: Webhook | None
    chart: Path | None

    def infragate(self) -> Webhook:
        return self.processes.infragate(self.cluster)


def recorded(name: str) -> Json:
    review: Json = json.loads((BENCHES / f"reviews/{name}.json").read_text())
    return review


def capa_path(phase: str, review: Json) -> str:
    return f"/{phase}-infrastructure-cluster-x-k8s-io-v1beta2-{review['request']['kind']['kind'].lower()}"


def fargate(bench: Bench) -> Rows:
    review, ours = recorded("fargate-update"), bench.infragate()
    loads = {
        "infragate": Load(ours, "/validate", [review]),
        "floor": Load(bench.processes.floor(bench.floor), "/validate", [review]),
        "OPA": Load(bench.processes.opa(), "/", [review]),
    }
    if bench.capa:
        loads["CAPA's webhook"] = Load(bench.capa, capa_path("validate", review), [review])
    cpu = {name: cost.cpu_us for name, cost in zip(loads, race(*loads.values()))}
    what, mine = "CPU per Fargate update validation", f"{cpu['infragate']:.1f} µs"
    yield what, mine, f"OPA {cpu['OPA']:,.0f} µs: {cpu['OPA'] / cpu['infragate']:.1f} times less"
    yield what, mine, f"floor {cpu['floor']:.1f} µs: {cpu['infragate'] / cpu['floor']:.2f} times"
    yield "Peak memory under that load", f"{ours.peak_mib():.1f} MiB", f"OPA {loads['OPA'].webhook.peak_mib():.0f} MiB"
    if bench.chart:
        bench.chart.write_text(chart.svg(f"{what} (lower is better)", cpu))


def capa(bench: Bench) -> Rows:
    webhooks = [bench.infragate(), *filter(None, [bench.capa])]
    for name in ("fargate-create", "fargate-update", "awscluster-create", "awscluster-update"):
        review = recorded(name)
        paths = [capa_path(phase, review) for phase in ("mutate", "validate")]
        cpu = [cost.cpu_us for cost in race(*(Load(webhook, path, [review]) for webhook in webhooks for path in paths))]
        ours, theirs = sum(cpu[:2]), sum(cpu[2:])
        beside = f"CAPA's webhook {theirs:,.0f} µs: {theirs / ours:.1f} times less" if theirs else ""
        yield f"CPU for both phases of `{name}`", f"{ours:.0f} µs", beside


def giantswarm(bench: Bench) -> Rows:
    reviews, ours = list(map(fleet.new_aws_cluster, range(SMALL_FLEET))), bench.infragate()
    load = Load(ours, GIANTSWARM_PATH, reviews)
    reads_before = bench.cluster.reads_of(fleet.LOOKED_UP)
    (cost,) = race(load)
    reads = bench.cluster.reads_of(fleet.LOOKED_UP) - reads_before
    beside = cpu_beside = ""
    if bench.giantswarm:
        cost, theirs = race(load, Load(bench.giantswarm, GIANTSWARM_PATH, reviews))
        beside = f"upstream's webhook {theirs.per_second:,.0f}: {cost.per_second / theirs.per_second:,.0f} times"
        cpu_beside = f"upstream's webhook {theirs.cpu_us:,.0f} µs, without the API server's share"
    yield "Giant Swarm AWSCluster defaulting, reviews per second", f"{cost.per_second:,.0f}", beside
    yield "CPU per such review", f"{cost.cpu_us:.0f} µs", cpu_beside
    yield "API server requests during that load", str(reads), ""
    beside = f"upstream's webhook {bench.giantswarm.peak_mib():.0f} MiB" if bench.giantswarm else ""
    yield "Peak memory under that load", f"{ours.peak_mib():.1f} MiB", beside


def size(bench: Bench) -> Rows:
    small, ours = recorded("fargate-update"), bench.infragate()
    evenly, in_spec = grown(small, grow_every_part), grown(small, add_selector)
    one, *tens = race(*(Load(ours, "/validate", [review]) for review in (small, evenly, in_spec)))
    for how, ten in zip(("in every part", "in `spec` alone"), tens):
        beside = f"{one.cpu_us:.0f} µs at its own size: {ten.cpu_us / one.cpu_us:.1f} times"
        yield f"CPU for that Fargate update grown to ten times the size, {how}", f"{ten.cpu_us:.0f} µs", beside


def grown(review: Json, grow: Callable[[Json, Json], None]) -> Json:
    large = copy.deepcopy(review)
    while len(compact(large)) < 10 * len(compact(review)):
        for side in ("object", "oldObject"):
            grow(large["request"][side], review["request"][side])
    return large


def add_selector(profile: Json, original: Json) -> None:
    """The worst case: selectors are small, and each is parsed and compared."""
    profile["spec"]["selectors"] += original["spec"]["selectors"]


def grow_every_part(profile: Json, original: Json) -> None:
    for part, key in (("spec", "selectors"), ("spec", "subnetIDs"), ("status", "conditions"), ("metadata", "managedFields")):
        profile[part][key] += original[part][key]
    for key, text in original["metadata"]["annotations"].items():
        profile["metadata"]["annotations"][key] += text


def through_api_server(bench: Bench) -> Rows:
    profile, certificate = recorded("fargate-update")["request"]["object"], Path(bench.processes.certificate)
    times = latency.measure(bench.cluster, bench.infragate(), bench.processes.opa(), certificate, profile)
    bare = times["no webhook"]
    for way, (median, p99) in times.items():
        added = f"adds {median - bare[0]:.2f} ms and {p99 - bare[1]:.2f} ms" if way != "no webhook" else ""
        yield f"An update through the API server, median and p99: {way}", f"{median:.2f} ms, {p99:.2f} ms", added


def at_fleet_scale(bench: Bench) -> Rows:
    cluster = bench.processes.control_plane()
    fleet.populate(cluster, LARGE_FLEET, UNRELATED_SECRETS)
    start = time.monotonic()
    large = bench.processes.infragate(cluster)
    yield f"Time to ready with {LARGE_FLEET:,} clusters", f"{time.monotonic() - start:.1f} s", ""
    loads = [
        Load(webhook, GIANTSWARM_PATH, list(map(fleet.new_aws_cluster, range(clusters))), connections)
        for connections in (1, 16)
        for webhook, clusters in ((bench.infragate(), SMALL_FLEET), (large, LARGE_FLEET))
    ]
    few, many, *_ = race(*loads)
    beside = f"{few.median_us:.0f} µs with {SMALL_FLEET}: {many.median_us / few.median_us:.2f} times"
    yield f"Median latency of defaulting with {LARGE_FLEET:,} clusters", f"{many.median_us:.0f} µs", beside
    yield f"Peak memory with {LARGE_FLEET:,} clusters, under load", f"{large.peak_mib():.1f} MiB", ""


STAGES: dict[str, Callable[[Bench], Rows]] = {
    "fargate": fargate,
    "capa": capa,
    "giantswarm": giantswarm,
    "size": size,
    "latency": through_api_server,
    "fleet": at_fleet_scale,
}

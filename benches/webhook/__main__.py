"""Measures the webhook beside its peers, on loopback, and prints a Markdown table."""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

from . import fleet
from .cluster import Cluster
from .load import Webhook, loopback
from .processes import Processes
from .stages import SMALL_FLEET, STAGES, Bench


def peer(text: str) -> Webhook:
    pid, url = text.split("@", 1)
    return Webhook(int(pid), loopback(url.rstrip("/")))


def main() -> None:
    parser = argparse.ArgumentParser(prog="benches/run", description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="set by benches/run")
    parser.add_argument("--floor", type=Path, required=True, help="set by benches/run")
    parser.add_argument("--only", choices=STAGES, action="append", help="run just this stage; can be repeated")
    parser.add_argument("--capa", type=peer, metavar="PID@URL", help="CAPA's own webhook")
    parser.add_argument("--giantswarm", type=peer, metavar="PID@URL", help="aws-admission-controller")
    parser.add_argument("--kubeconfig", type=Path, help="the throwaway API server that --giantswarm reads")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the first stage")
    args = parser.parse_args()
    if args.giantswarm and not args.kubeconfig:
        parser.error("--giantswarm needs --kubeconfig")

    with ExitStack() as stack:
        processes = Processes(stack, Path(stack.enter_context(tempfile.TemporaryDirectory())), args.binary)
        cluster = Cluster(args.kubeconfig) if args.kubeconfig else processes.control_plane()
        fleet.populate(cluster, SMALL_FLEET, unrelated_secrets=0)
        bench = Bench(processes, cluster, args.floor, args.capa, args.giantswarm, args.chart)
        print("| Measure | Result | Beside |\n| --- | --- | --- |")
        for stage in args.only or STAGES:
            for row in STAGES[stage](bench):
                print(f"| {' | '.join(row)} |", flush=True)


main()

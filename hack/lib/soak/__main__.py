import argparse
import os
import shlex
import signal
import sys
from collections.abc import Callable
from types import FrameType

import soak
from soak import certificates, overload, rollouts
from soak.cluster import Failure
from soak.release import Release, Result, installed

EVENTS: dict[str, Callable[[Release], Result]] = {
    "restarts": rollouts.restart_upgrade_and_roll_back,
    "pack": rollouts.turn_a_pack_on,
    "kill": rollouts.kill_a_replica,
    "bodies": overload.large_bodies,
    "connections": overload.idle_and_slow_connections,
    "race": certificates.start_with_no_secret,
    "rotation": certificates.rotate,
}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="hack/soak", description=soak.__doc__)
    image = os.environ.get("IMAGE", "localhost/infragate:dev")
    parser.add_argument("--image", default=image, help="REPOSITORY:TAG (default: $IMAGE, or %(default)s)")
    parser.add_argument("--only", action="append", choices=list(EVENTS), help="run this event alone; may be repeated")
    parser.add_argument("--minutes", type=int, default=30, help="give up after this long (default: %(default)s)")
    parser.add_argument("--direct", action="store_true", help="reach pods at their addresses, not through kubectl")
    parser.add_argument(
        "--kill-with",
        type=shlex.split,
        metavar="COMMAND",
        help="sends SIGKILL to the container whose id follows it (default: delete the pod by force)",
    )
    return parser.parse_args()


def stop(number: int, _: FrameType | None) -> None:
    raise Failure("out of time" if number == signal.SIGALRM else "interrupted")


def main() -> int:
    options = arguments()
    for number in (signal.SIGALRM, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    signal.alarm(options.minutes * 60)
    passed = True
    try:
        with installed(options.image, options.direct, options.kill_with) as release:
            for name in [name for name in EVENTS if name in (options.only or EVENTS)]:
                release.reset()
                result = EVENTS[name](release)
                print(f"{'ok' if result.passed else 'FAILED':6}  {name:11}  {result.summary}", flush=True)
                passed &= result.passed
    except Failure as failure:
        print(f"soak: {failure}", file=sys.stderr)
        return 2
    return 0 if passed else 1


sys.exit(main())

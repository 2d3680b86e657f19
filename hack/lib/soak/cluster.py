"""kubectl, and a quicker way to the same API server."""

import http.client
import json
import re
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

# The name of the release and of its namespace.
NAME = "infragate-soak"
PATIENCE = 300


class Failure(Exception):
    """The soak cannot go on."""


def run(*command: str, stdin: object = None) -> str:
    done = subprocess.run(command, input=json.dumps(stdin), capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failure(f"{' '.join(command)}: {done.stderr.strip()}")
    return done.stdout


def kubectl(*arguments: str, stdin: object = None) -> str:
    return run("kubectl", "--namespace", NAME, *arguments, stdin=stdin)


def wait_until(what: str, holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not holds():
        if time.monotonic() > deadline:
            raise Failure(f"gave up waiting until {what}")
        time.sleep(0.2)


@contextmanager
def listening(*arguments: str) -> Iterator[int]:
    """Runs `kubectl proxy` or `kubectl port-forward`, and gives its port on loopback."""
    command = ["kubectl", "--namespace", NAME, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            announced = re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline() if process.stdout else "")
            if not announced:
                raise Failure(f"{' '.join(command)} did not start")
            # port-forward prints a line for each connection, and would block on a full pipe.
            threading.Thread(target=process.communicate, daemon=True).start()
            yield int(announced[1])
        finally:
            process.kill()


class Api:
    """One connection to `kubectl proxy`. It never retries."""

    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)

    def request(self, method: str, path: str, body: object = None) -> tuple[int, Any]:
        content = None if body is None else json.dumps(body).encode()
        try:
            self.connection.request(method, path, content, {"Content-Type": "application/apply-patch+yaml"})
            response = self.connection.getresponse()
            return response.status, json.load(response)
        except (OSError, ValueError, http.client.HTTPException) as error:
            self.connection.close()
            return 0, {"message": repr(error)}

    def get(self, path: str) -> Any:
        status, answer = self.request("GET", path)
        if status != 200:
            raise Failure(f"GET {path}: {answer['message']}")
        return answer

    def watch(self, path: str, name: str) -> Iterator[Any]:
        """Each state of one object, beginning with its present one."""
        self.connection.request("GET", f"{path}?watch=true&resourceVersion=0&fieldSelector=metadata.name%3D{name}")
        return (json.loads(line)["object"] for line in self.connection.getresponse())

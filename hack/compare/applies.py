"""Applying manifests: to a cluster with its webhooks running, and through `infragate review`."""

import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from cluster import Cluster
from documents import Json, at, load, merge_patch

STRICT = "fieldValidation=Strict"
SERVER_METADATA = ("creationTimestamp", "generation", "managedFields", "resourceVersion", "uid")


@dataclass(frozen=True)
class Apply:
    new: Json
    old: Json = None
    """The manifest that was applied before. Without it, this is a creation."""


@dataclass(frozen=True)
class Verdict:
    stored: Json = None
    """None if the object is refused."""
    faults: list[str] = field(default_factory=list)
    """The fields that the refusal names."""
    message: str = ""
    unchecked: list[str] = field(default_factory=list)
    """The rules that reached no verdict, each as `RULE FIELD`."""


def as_manifest(stored: Json) -> Json:
    metadata = {key: value for key, value in stored["metadata"].items() if key not in SERVER_METADATA}
    return {key: value for key, value in stored.items() if key != "status"} | {"metadata": metadata}


def send(cluster: Cluster, method: str, path: str, body: Json) -> Verdict:
    status, text = cluster.api.call(method, path, body)
    if status in (0, 401, 409, 429):
        raise OSError(f"{method} {path}: {status} {text.decode()[:500]}")
    answer = json.loads(text)
    if status < 300:
        return Verdict(as_manifest(answer))
    fields = [cause.get("field", "") for cause in at(answer, "details", "causes") or []]
    return Verdict(faults=fields, message=answer["message"])


def ask_cluster(cluster: Cluster, apply: Apply) -> tuple[Apply, Verdict]:
    """Does what a client-side `kubectl apply` does. If the old manifest is refused, that is the apply to compare."""
    if apply.old is None:
        return apply, send(cluster, "POST", f"{cluster.collection(apply.new)}?dryRun=All&{STRICT}", apply.new)
    first = send(cluster, "POST", f"{cluster.collection(apply.old)}?{STRICT}", apply.old)
    if first.stored is None:
        return Apply(apply.old), first
    path = f"{cluster.collection(apply.new)}/{apply.new['metadata']['name']}?dryRun=All&{STRICT}"
    return apply, send(cluster, "PATCH", path, merge_patch(annotated(apply.old), annotated(apply.new)))


def annotated(manifest: Json) -> Json:
    """kubectl adds an annotation of its own, so it never removes all at once, with those that conversion keeps."""
    return manifest | {"metadata": {"annotations": {}} | manifest["metadata"]}


def ask_infragate(command: list[str], applies: list[Apply]) -> list[Verdict]:
    """Reviews them all in two runs, one for the findings and one for the objects. Their names must differ."""
    with TemporaryDirectory() as folder:
        old, new, output = (Path(folder, name) for name in ("old.yaml", "new.yaml", "output.yaml"))
        old.write_text("".join(f"---\n{json.dumps(apply.old)}\n" for apply in applies if apply.old))
        new.write_text("".join(f"---\n{json.dumps(apply.new)}\n" for apply in applies))

        def review(form: str) -> str:
            done = subprocess.run([*command, "--old", old, new, "-o", form], capture_output=True, text=True)
            if done.returncode > 1:
                raise OSError(f"infragate ended with {done.returncode}: {done.stderr[:2000]}{done.stdout[-2000:]}")
            return done.stdout

        findings = {judged["name"]: judged["findings"] for judged in json.loads(review("json"))["objects"]}
        output.write_text(review("yaml"))
        stored = {manifest["metadata"]["name"]: as_manifest(manifest) for manifest in load(output)}
    names = (apply.new["metadata"]["name"] for apply in applies)
    return [verdict(findings.get(name, []), stored.get(name)) for name in names]


def verdict(findings: list[Json], stored: Json) -> Verdict:
    denials = [finding for finding in findings if finding["severity"] in ("denial", "crash")]
    return Verdict(
        stored=None if denials else stored,
        faults=[denial["field"] for denial in denials],
        message="; ".join(f"{denial['message']} [{denial['rule']}]" for denial in denials),
        unchecked=[f"{it['rule']} {it['field']}" for it in findings if it["severity"] == "unchecked"],
    )

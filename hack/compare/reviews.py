"""The requests that variations start from."""

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from documents import Json, load, merged

PHASES = ("mutate", "validate")


@dataclass(frozen=True)
class Review:
    name: str
    phase: str
    operation: str
    object: Json
    old: Json = None
    user: Json = None
    dry_run: bool = False
    given: list[Json] = field(default_factory=list)
    """The objects that exist in the cluster."""

    @property
    def subject(self) -> Json:
        return self.object or self.old

    @property
    def kind(self) -> str:
        return str(self.subject["kind"])

    @property
    def group(self) -> str:
        return str(self.subject["apiVersion"].rpartition("/")[0])

    @property
    def version(self) -> str:
        return str(self.subject["apiVersion"].rpartition("/")[2])

    def envelope(self, plural: str) -> Json:
        kind = {"group": self.group, "version": self.version, "kind": self.kind}
        resource = {"group": self.group, "version": self.version, "resource": plural}
        request = {
            "uid": str(uuid.uuid4()),
            "kind": kind,
            "requestKind": kind,
            "resource": resource,
            "requestResource": resource,
            "name": self.subject["metadata"].get("name", ""),
            "namespace": self.subject["metadata"].get("namespace", ""),
            "operation": self.operation,
            "userInfo": self.user or {"username": "compare", "groups": ["system:authenticated"]},
            "object": self.object,
            "oldObject": self.old,
            "dryRun": self.dry_run,
        }
        return {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": request}


def read_reviews(path: Path) -> Iterator[Review]:
    """Those of a file, or of every file below a folder."""
    files = (
        [file for file in sorted(path.rglob("*")) if file.suffix in (".json", ".yaml", ".yml")]
        if path.is_dir()
        else [path]
    )
    for file in files:
        for document in load(file):
            yield from reviews_in(document, f"{file.parent.name}/{file.stem}")


def reviews_in(document: Json, source: str) -> Iterator[Review]:
    match document:
        case {"kind": "AdmissionReview", "request": request}:
            for phase in PHASES:
                yield review_of(
                    request | {"phase": phase, "old": request.get("oldObject"), "user": request.get("userInfo")}, source
                )
        case {"apiVersion": _, "kind": kind, "metadata": metadata}:
            for phase in PHASES:
                yield Review(f"{source}: {kind} {metadata.get('name')}", phase, "CREATE", document)
        case {"base": _, "cases": cases}:
            yield from (review_of(spelled_out(case, document), source) for case in cases)
        case [*cases]:
            yield from (review_of(case, source) for case in cases)


def review_of(case: Json, source: str) -> Review:
    return Review(
        name=f"{source}: {case.get('name', '')}",
        phase=case["phase"],
        operation=case["operation"],
        object=case.get("object"),
        old=case.get("old"),
        user=case.get("user"),
        dry_run=case.get("dryRun", False),
        given=case.get("given", []),
    )


def spelled_out(case: Json, suite: Json) -> Json:
    """A case of tests/rules, whose objects are merge patches."""
    phase = next(phase for phase in PHASES if phase in case)
    old = merged(suite["base"], case.get("old", {}))
    new = merged(old, case.get("object", {}))
    objects = {"CREATE": (new, None), "UPDATE": (new, old), "DELETE": (None, new)}[case[phase]]
    given = merged(suite.get("given"), case.get("given", {}))
    return case | {
        "phase": phase,
        "operation": case[phase],
        "object": objects[0],
        "old": objects[1],
        "given": [*given.values()],
    }

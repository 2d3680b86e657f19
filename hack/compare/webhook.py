"""Asks one webhook, for one phase or for a whole write."""

import base64
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

import jsonpatch  # type: ignore[import-untyped]
import jsonpointer  # type: ignore[import-untyped]

from cluster import Cluster, defaulted
from documents import Json, at
from https import Https
from reviews import Review

Route = Callable[[Review], str | None]
"""The path for a review, or None if the webhook is not called for it."""


@dataclass(frozen=True)
class Outcome:
    allowed: bool
    object: Json
    """As it was when the request ended, patches included."""
    message: str = ""
    ended_by: str = ""
    """`mutate`, `validate` or `schema` for a refusal; `failure` for a hang-up, an HTTP error or a bad patch."""


@dataclass(frozen=True)
class Webhook:
    https: Https
    route: Route
    cluster: Cluster | None

    def ask(self, review: Review) -> Outcome:
        path = self.route(review)
        if path is None:
            return Outcome(True, review.object)
        resource = self.cluster and self.cluster.resource(review.subject["apiVersion"], review.kind)["name"]
        status, body = self.https.call(
            "POST", f"{path}?timeout=10s", review.envelope(resource or f"{review.kind.lower()}s")
        )
        if status != 200:
            return Outcome(False, review.object, f"HTTP {status}: {body.decode()}", "failure")
        response = json.loads(body)["response"]
        if not response["allowed"]:
            return Outcome(False, review.object, at(response, "status", "message") or "", review.phase)
        patch = json.loads(base64.b64decode(response.get("patch") or "") or "null")
        try:
            patched = reduce(apply, patch or [], review.object)
        except (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException) as error:
            return Outcome(False, review.object, f"the patch does not apply: {error}", "failure")
        return Outcome(True, defaulted(patched, self.cluster and self.cluster.schema(review.subject)))

    def write(self, review: Review) -> Outcome:
        """The API server's whole route: mutation, its own check against the CRD, and validation."""
        mutated = self.ask(replace(review, phase="mutate"))
        if not mutated.allowed:
            return mutated
        if refusal := self.cluster and mutated.object and self.cluster.refusal(mutated.object):
            return Outcome(False, mutated.object, refusal, "schema")
        return self.ask(replace(review, phase="validate", object=mutated.object))


def apply(manifest: Json, operation: Json) -> Json:
    """Unlike the RFC, the API server lets `replace` add a member that an object lacks."""
    parent = jsonpointer.resolve_pointer(manifest, operation["path"].rpartition("/")[0])
    if operation["op"] == "replace" and isinstance(parent, dict):
        operation = operation | {"op": "add"}
    return jsonpatch.apply_patch(manifest, [operation])

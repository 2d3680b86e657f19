"""Reviews that go through a CRD field by field, for what chance would miss."""

from collections.abc import Iterator

from cluster import Cluster
from documents import Json, at
from reviews import Review


def sweep(reviews: list[Review], cluster: Cluster) -> Iterator[Review]:
    """For each kind among the reviews, and each field of its spec:

    - if it is required, a creation without it, since a Go webhook may supply it by accident;
    - updates that set it and that zero it, which show whether it is immutable and whether it is a pointer.
    """
    for kind, manifest in {review.kind: review.subject for review in reviews}.items():
        head = {"apiVersion": manifest["apiVersion"], "kind": kind, "metadata": {"name": "default"}}
        for path, is_required, specs in fields(at(cluster.schema(manifest), "properties", "spec") or {}, "spec"):
            absent, zeroed, filled = (head | {"spec": spec} for spec in specs)
            if is_required:
                yield Review(f"{kind} without {path}", "mutate", "CREATE", absent)
            yield Review(f"{kind} zeroes {path}", "validate", "UPDATE", zeroed, absent)
            if filled != zeroed:
                yield Review(f"{kind} sets {path}", "validate", "UPDATE", filled, absent)


def fields(schema: Json, path: str) -> Iterator[tuple[str, bool, list[Json]]]:
    """Each field below a schema, with the least values in which it is absent, zero and set."""
    if "items" in schema:
        for inner, is_required, items in fields(schema["items"], f"{path}[]"):
            yield inner, is_required, [[item] for item in items]
    for key, member in schema.get("properties", {}).items():
        siblings = {other: value for other, value in least(schema).items() if other != key}
        filled = least(member)
        values = [siblings, siblings | {key: type(filled)()}, siblings | {key: filled}]
        yield f"{path}.{key}", key in schema.get("required", []), values
        for inner, is_required, values in fields(member, f"{path}.{key}"):
            yield inner, is_required, [siblings | {key: value} for value in values]


def least(schema: Json) -> Json:
    match schema:
        case {"enum": [first, *_]}:
            return first
        case {"additionalProperties": dict(member)}:
            return {"a": least(member)}
        case {"type": "object"}:
            return {key: least(schema["properties"][key]) for key in schema.get("required", [])}
        case {"type": "array"}:
            return [least(schema["items"])]
        case {"type": "integer"}:
            return schema.get("minimum", 1)
        case {"type": "boolean"}:
            return True
    return "1" * schema.get("minLength", 1)

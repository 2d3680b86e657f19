"""Objects that lack one required field. A Go webhook may supply it by accident, as a zero value."""

from collections.abc import Iterator

from cluster import Cluster
from documents import Json, at
from reviews import Review


def omissions(reviews: list[Review], cluster: Cluster) -> Iterator[Review]:
    """For each kind among the reviews, a creation for each required field of its spec."""
    for kind, manifest in {review.kind: review.subject for review in reviews}.items():
        head = {"apiVersion": manifest["apiVersion"], "kind": kind, "metadata": {"name": "default"}}
        for path, spec in lacking(at(cluster.schema(manifest), "properties", "spec") or {}, "spec"):
            yield Review(f"{kind} without {path}", "mutate", "CREATE", head | {"spec": spec})


def lacking(schema: Json, path: str) -> Iterator[tuple[str, Json]]:
    """The path of each required field below a schema, with the least value that lacks nothing else."""
    if "items" in schema:
        yield from ((omitted, [item]) for omitted, item in lacking(schema["items"], f"{path}[]"))
    for key, member in schema.get("properties", {}).items():
        siblings = least(schema)
        if key in siblings:
            del siblings[key]
            yield f"{path}.{key}", siblings
        yield from ((omitted, siblings | {key: value}) for omitted, value in lacking(member, f"{path}.{key}"))


def least(schema: Json) -> Json:
    match schema:
        case {"enum": [first, *_]}:
            return first
        case {"type": "object"}:
            return {key: least(schema["properties"][key]) for key in schema.get("required", [])}
        case {"type": "array"}:
            return [least(schema["items"])]
        case {"type": "integer"}:
            return schema.get("minimum", 1)
        case {"type": "boolean"}:
            return True
    return "a" * schema.get("minLength", 1)

"""What `hack/compare review` knows of Cluster API: how it names fields, and where it is known to differ."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from applies import Apply, Verdict
from documents import Json, at, clone, differing, walk

OTHER_VERSION = {"v1beta1": "v1beta2", "v1beta2": "v1beta1"}
TURNS = {"Cluster": 3, "ClusterClass": 3, "KubeadmControlPlane": 2, "MachineDeployment": 2}
CONVERSION_DATA = "cluster.x-k8s.io/conversion-data"
MUTATING_WEBHOOK = 'admission webhook "default.'
VALIDATING_WEBHOOK = 'admission webhook "validation.'
MISSING_CLASS = "spec.topology.class: Internal error: ClusterClass"
RENDERED = "in the rendered "
NO_FIELD = ("", "<nil>", "patch")
HIDDEN = "***"  # What a report shows in place of a credential.
UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "m": 60, "h": 3600}
DURATION_TERM = rf"(\d+\.?\d*|\.\d+)({'|'.join(UNITS)})"

# The fields of v1beta1 that do not come back from v1beta2 as they were written.
CONVERTED = (
    r"(Ref|\.ref|remediationTemplate)\.(apiVersion|namespace|resourceVersion|uid|fieldPath)$"
    r"|Configuration\.(apiVersion|kind|clusterName|kubernetesVersion|networking)\b"
    r"|\.(definitionFrom|useExperimentalRetryJoin|progressDeadlineSeconds|revisionHistoryLimit|rolloutStrategy\.type)$"
    r"|\.(timeoutForControlPlane|discovery\.timeout)$"
)

# The webhooks name fields as v1beta2 does, and a few by a path that neither version has. In this order, these
# substitutions give both sides one spelling.
SPELLINGS = {
    r"(?<=properties)\[([^\]]*)\]": r".\1",
    r"\[(x-kubernetes-[a-z-]+|x-metadata)\]": r".\1",
    r"\.(labels|annotations|matchLabels)\[.*": r".\1",
    r"\[[^\]]*\]+|^\.": "",
    r"(\.template)?(\.bootstrap|\.infrastructure)\.(ref|templateRef)\b": r"\2.ref",
    r"\.templateRef\b": ".ref",
    r"\.classRef(\.name)?$": ".class",
    r"\.deprecatedV1Beta1Metadata\b": ".metadata",
    r"\.(rolloutStrategy|rollout\.strategy)\b": ".strategy",
    r"\.rolloutBefore\b": ".rollout.before",
    r"\.strategy\.remediation\b": ".remediation",
    r"([nN]aming)Strategy\b": r"\1",
    r"\.machineHealthCheck\b": ".healthCheck",
    r"\.checks\.nodeStartupTimeoutSeconds\b": ".nodeStartupTimeout",
    r"\.remediation\.triggerIf\.unhealthyLessThanOrEqualTo\b": ".maxUnhealthy",
    r"\.machineTemplate\.spec\b": ".machineTemplate",
    r"\.machineTemplate\.infrastructure\b": ".machineTemplate.infrastructureRef",
    r"\.(init|join)Configuration(\.timeouts\.controlPlaneComponentHealthCheckSeconds)": r"\2",
    r"\.clusterConfiguration\.apiServer\.timeoutForControlPlane": ".timeouts.controlPlaneComponentHealthCheckSeconds",
    r"\.kubeconfig\b": ".kubeConfig",
    r"^.*\bdns\.imageTag$": "dns.imageTag",
    r"^spec\.(template\.spec\.)?taints\b": "taints",
}


@dataclass(frozen=True)
class Difference:
    apply: Apply
    ours: Verdict
    peer: Verdict
    aspect: Literal["only we admit", "only the cluster admits", "only we name", "only the cluster names", "value"]
    place: str = ""
    our_value: Json = None
    peer_value: Json = None

    @property
    def our_rules(self) -> set[str]:
        return set(re.findall(r" \[([a-z]+\.[a-z0-9.-]+)\](?:; |$)", self.ours.message))

    @property
    def is_v1beta1(self) -> bool:
        return any(it and it["apiVersion"].endswith("/v1beta1") for it in (self.apply.new, self.apply.old))


def covers(manifest: Json) -> bool:
    group, _, version = manifest["apiVersion"].partition("/")
    is_provider = group.startswith("infrastructure.") and manifest["kind"] != "DevMachineTemplate"
    return group.endswith("cluster.x-k8s.io") and version in OTHER_VERSION and not is_provider


def is_ready(stored: Json) -> bool:
    """The webhook checks a Cluster's variables only against a class that has been reconciled."""
    conditions = at(stored, "status", "conditions") or []
    has_variables = any((it["type"], it["status"]) == ("VariablesReady", "True") for it in conditions)
    return bool(stored["kind"] != "ClusterClass" or has_variables)


def is_from_webhook(refusal: Verdict) -> bool:
    return refusal.message.startswith("admission webhook")


def without_conversion_data(converted: Json) -> Json:
    manifest = clone(converted)
    (at(manifest, "metadata", "annotations") or {}).pop(CONVERSION_DATA, None)
    return manifest


def as_written(converted: Json) -> Json:
    """A converted object, without what conversion adds and no user would write."""
    manifest = without_conversion_data(converted)
    for _, value in list(walk(manifest.get("spec"))):
        if isinstance(value, dict) and "kind" in value:
            value.pop("namespace", None)
    return manifest


def spelling(path: str) -> str:
    for pattern, replacement in SPELLINGS.items():
        path = re.sub(pattern, replacement, path)
    return f"{path}."


def is_named(field: str, others: list[str]) -> bool:
    """Whether one of the others is this field, lies in it, or holds it."""
    one = spelling(field)
    return any(one.startswith(other) or other.startswith(one) for other in map(spelling, others))


def differences(apply: Apply, ours: Verdict, peer: Verdict) -> list[Difference]:
    if ours.stored and peer.stored:
        places = differing(ours.stored, without_conversion_data(peer.stored))
        found = (Difference(apply, ours, peer, "value", ".".join(map(str, at)), *values) for at, *values in places)
        return [difference for difference in found if not is_immaterial(difference)]
    if ours.stored or peer.stored:
        return [Difference(apply, ours, peer, "only we admit" if ours.stored else "only the cluster admits")]
    return [*differing_faults(apply, ours, peer)]


def differing_faults(apply: Apply, ours: Verdict, peer: Verdict) -> Iterator[Difference]:
    named = [field for field in peer.faults if field not in NO_FIELD]
    for field in named:
        if not is_named(field, ours.faults):
            yield Difference(apply, ours, peer, "only the cluster names", field)
    for field in ours.faults if named else []:
        if not is_named(field, named):
            yield Difference(apply, ours, peer, "only we name", field)


def is_immaterial(difference: Difference) -> bool:
    """Whether two stored values mean the same."""
    ours, peer = difference.our_value, difference.peer_value
    is_hidden = isinstance(ours, str) and HIDDEN in ours
    is_respelt = seconds(ours) is not None and seconds(ours) == seconds(peer)
    return is_hidden or is_respelt or (is_empty(ours) and is_empty(peer))


def is_empty(value: Json) -> bool:
    """Go's types add and drop such values."""
    return all(map(is_empty, value.values())) if isinstance(value, dict) else not value or value in ("0", "0s")


def seconds(duration: Json) -> int | None:
    if not isinstance(duration, str) or not re.fullmatch(rf"[-+]?({DURATION_TERM})+", duration):
        return None
    total = sum(float(number) * UNITS[unit] for number, unit in re.findall(DURATION_TERM, duration))
    return int(-total if duration.startswith("-") else total)


def is_left_unchecked(difference: Difference) -> bool:
    """Whether review said of each field that only the cluster refuses that it could not check it."""
    unchecked = [entry.split(" ", 1)[1] for entry in difference.ours.unchecked if entry.startswith("capi.")]
    match difference.aspect:
        case "only we admit":
            return bool(difference.peer.faults) and all(is_named(field, unchecked) for field in difference.peer.faults)
        case "only the cluster names":
            return is_named(difference.place, unchecked)
    return False


def is_behind_ignition_gate(difference: Difference) -> bool:
    """Without the gate, the webhook names `format` or `ignition` and checks no further."""
    is_gated = "KubeadmBootstrapFormatIgnition" in difference.peer.message
    return is_gated and not difference.ours.stored and "[capi.kubeadmconfig.ignition]" in difference.ours.message


def is_after_first_refusal(difference: Difference) -> bool:
    """The cluster stops at the first step that refuses: the mutating webhook, the schema or the validating one.

    That one stops at a missing class.
    """
    if difference.aspect == "only the cluster names":
        is_by_our_schema = all("[schema." in message for message in own_messages(difference))
        return is_by_our_schema and difference.peer.message.startswith(MUTATING_WEBHOOK)
    has_stopped = MISSING_CLASS in difference.peer.message or not difference.peer.message.startswith(VALIDATING_WEBHOOK)
    return difference.aspect == "only we name" and has_stopped


def is_before_conversion(difference: Difference) -> bool:
    """The cluster converts a reference back to v1beta1 only once the validating webhook has admitted the object."""
    is_reference = re.search(r"Ref(\.apiVersion|\.kind)?$", difference.place)
    is_ours = difference.our_rules & {"capi.common.formats", "capi.cluster.references"}
    return difference.aspect == "only we name" and difference.is_v1beta1 and bool(is_reference and is_ours)


def is_in_a_faulty_schema(difference: Difference) -> bool:
    """The webhook stops at the first kind of fault in a variable's schema, and looks at its defaults first."""
    variables = at(difference.apply.new, "spec", "variables") or []

    def variable(field: str) -> Json:
        found = re.match(r"spec\.variables\[(.*?)\]\.schema", field)
        return found and (at(variables, int(found[1]), "name") if found[1].isdigit() else found[1])

    name = variable(difference.place)
    return bool(name) and all(name in map(variable, side.faults) for side in (difference.ours, difference.peer))


def is_filled_in(difference: Difference) -> bool:
    """A mutating webhook's Go types add an empty value for some absent fields, and conversion drops empty strings."""
    peer, new = difference.peer, difference.apply.new
    is_added = any(f"{difference.place}: Invalid value: {zero}:" in peer.message for zero in ('""', 0))
    is_dropped = f"{difference.place}: Required value" in peer.message and at(new, *difference.place.split(".")) == {}
    if difference.aspect == "only the cluster names" and (is_added or is_dropped):
        return True
    empty = [f"must have at least 1 {unit}, but has 0 [schema.limit]" for unit in ("character", "field")]
    excused = ["is required [schema.required]", *empty]
    is_past_schema = peer.stored is not None or peer.message.startswith(VALIDATING_WEBHOOK)
    return is_past_schema and all(message in excused for message in own_messages(difference))


def is_excused_by_a_dropped_value(difference: Difference) -> bool:
    """review takes an empty object of the old manifest as stored, but a mutating webhook dropped it."""
    fields, old = difference.peer.faults, difference.apply.old
    is_in_old = bool(fields) and all(at(old, *field.split(".")) == {} for field in fields)
    return difference.aspect == "only we admit" and is_in_old and "at least 1 properties" in difference.peer.message


def own_messages(difference: Difference) -> list[str]:
    """Those of our denials that are about the object itself."""
    messages = re.split(r"(?<=\]); ", difference.ours.message)
    return [message for message in messages if not message.startswith(RENDERED)]


def is_in_a_rendered_object(difference: Difference) -> bool:
    """The webhooks see the objects of a topology only when the controller makes them."""
    if difference.aspect == "only the cluster admits":
        return not own_messages(difference)
    faults = zip(difference.ours.faults, re.split(r"(?<=\]); ", difference.ours.message))
    is_rendered = any(field == difference.place and message.startswith(RENDERED) for field, message in faults)
    return difference.aspect == "only we name" and is_rendered


def is_giant_swarms(difference: Difference) -> bool:
    labels = at(difference.apply.new, "metadata", "labels") or {}
    is_theirs = difference.is_v1beta1 and any("giantswarm.io/" in key for key in labels)
    match difference.apply.new["kind"]:
        case "Cluster":
            is_exempt = difference.peer.faults == ["spec"] or "failed to parse apiVersion" in difference.peer.message
        case "MachineDeployment":
            infrastructure = at(difference.apply.new, "spec", "template", "spec", "infrastructureRef", "apiVersion") or ""
            is_exempt = "/" not in infrastructure or infrastructure.startswith("infrastructure.giantswarm.io/")
        case _:
            is_exempt = False
    return is_theirs and is_exempt and difference.aspect in ("only we admit", "only the cluster names", "value")


def is_kept_through_a_move(difference: Difference) -> bool:
    """kubectl removes what the old manifest had by its old name, so the converted field stays."""
    old, new = difference.apply.old, difference.apply.new
    is_move = old is not None and old["apiVersion"] != new["apiVersion"]
    is_of_a_lost_value = difference.aspect == "only the cluster admits" and (
        difference.our_rules == {"capi.kubeadmcontrolplanetemplate.immutable"}
        or re.search(r"Ref$|\.ref(\.apiVersion|\.kind|\.name)?$", difference.ours.faults[0]) is not None
        or own_messages(difference) == ["must have at least 1 field, but has 0 [schema.limit]"]
    )
    return is_move and (difference.aspect == "value" or is_of_a_lost_value)


def is_unchanged(difference: Difference) -> bool:
    """The cluster admits a Cluster that has no class, or a template that has no spec, and refuses it as an update."""
    is_same = all(is_empty(old) and is_empty(new) for _, old, new in differing(difference.apply.old, difference.apply.new))
    is_incomplete = MISSING_CLASS in difference.peer.message or "spec" not in difference.apply.new
    return difference.aspect == "only we admit" and is_same and is_incomplete


def is_restored_by_a_default(difference: Difference) -> bool:
    """A patch of the mutating webhook makes the cluster convert the object again, which puts a removed timeout back."""
    is_defaulted = not str(at(difference.apply.new, "spec", "version")).startswith("v")
    return difference.aspect == "only we name" and difference.place.endswith(".timeoutForControlPlane") and is_defaulted


def refers_to_unknown_kind(difference: Difference) -> bool:
    return difference.aspect == "only we admit" and "failed to get apiVersion for kind" in difference.peer.message


def is_rewritten_by_conversion(difference: Difference) -> bool:
    """An object that holds only such fields is dropped with them."""
    sides = [side for side in (difference.our_value, difference.peer_value) if side is not None]
    values = walk(sides[0], (difference.place,)) if len(sides) == 1 else []
    leaves = [".".join(map(str, pointer)) for pointer, value in values if value and not isinstance(value, dict)]
    is_converted = all(re.search(CONVERTED, place) for place in leaves or [difference.place])
    return difference.aspect == "value" and difference.is_v1beta1 and is_converted


KNOWN: dict[str, Callable[[Difference], bool]] = {
    "review says that it did not check the field": is_left_unchecked,
    "review also judges the objects that a topology makes": is_in_a_rendered_object,
    "the Ignition gate hides other faults": is_behind_ignition_gate,
    "the two refuse at different steps": is_after_first_refusal,
    "the cluster refuses before it converts a reference": is_before_conversion,
    "the two name different faults in one variable's schema": is_in_a_faulty_schema,
    "a webhook fills in or drops an empty value": is_filled_in,
    "review excuses an empty object that the cluster did not store": is_excused_by_a_dropped_value,
    "review exempts Giant Swarm's objects": is_giant_swarms,
    "the cluster keeps a stored value when a manifest changes its version": is_kept_through_a_move,
    "review does not judge an unchanged object": is_unchanged,
    "a default makes conversion restore a removed timeout": is_restored_by_a_default,
    "v1beta1 refers to a kind that is not installed": refers_to_unknown_kind,
    "conversion rewrites or drops a field of v1beta1": is_rewritten_by_conversion,
}


def explain(difference: Difference) -> str | None:
    return next((name for name, explains in KNOWN.items() if explains(difference)), None)

"""What a pack says about its upstream, in the module `pack_NAME`, as `PACK`."""

from collections.abc import Callable
from dataclasses import dataclass

from documents import Json, Pointer
from reviews import Review
from webhook import Outcome, Route


@dataclass(frozen=True)
class Difference:
    """Either in the decision, or at one place in two admitted objects."""

    review: Review
    ours: Outcome
    peer: Outcome
    agree_on: Callable[[Review], bool]
    """Whether both decide another review alike. Removing a suspected cause shows that it is the only one."""
    pointer: Pointer | None = None
    our_value: Json = None
    peer_value: Json = None

    @property
    def only_we_allow(self) -> bool:
        return self.ours.allowed and not self.peer.allowed

    @property
    def only_peer_allows(self) -> bool:
        return self.peer.allowed and not self.ours.allowed


Predicate = Callable[[Difference], bool]


@dataclass(frozen=True)
class Pack:
    covers: Callable[[Review], bool]
    """Other reviews are left out."""
    route: Route
    """Upstream's."""
    is_immaterial: Predicate
    """Whether two values mean the same."""
    deviations: dict[str, Predicate]
    """The differences that are intended, by name."""

"""The values of every action's options at once, so that none is lost on turning to another."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Self

from penguin_tui.errors import unknown
from penguin_tui.spec.options import values_of
from penguin_tui.spec.requests import (
    ClusterRequest,
    CompareRequest,
    Request,
    SearchRequest,
    TrainRequest,
)


@dataclass(frozen=True)
class Settings:
    """A request of each type. They agree on every field that they share."""

    train: TrainRequest = field(default_factory=TrainRequest)
    cluster: ClusterRequest = field(default_factory=ClusterRequest)
    search: SearchRequest = field(default_factory=SearchRequest)
    compare: CompareRequest = field(default_factory=CompareRequest)

    def request(self, action: str) -> Request:
        return getattr(self, action)

    @property
    def values(self) -> dict[str, Any]:
        requests = values_of(self).values()
        return {name: value for each in requests for name, value in values_of(each).items()}

    def with_values(self, **values: Any) -> Self:
        known = self.values
        if strange := [name for name in values if name not in known]:
            raise unknown("option", strange[0], known)
        changed = {
            action: replace(request, **{n: values[n] for n in values_of(request) if n in values})
            for action, request in values_of(self).items()
        }
        return replace(self, **changed)

    def with_columns(self, change: Callable[[str], str | None]) -> Self:
        return replace(
            self, **{action: one.with_columns(change) for action, one in values_of(self).items()}
        )

    def with_request(self, request: Request) -> Self:
        return self.with_values(**values_of(request))

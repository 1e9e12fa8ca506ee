"""An ensemble's members as one setting, such as `3*boosting(max_iter=auto)+1*additive`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from penguin_tui.errors import SettingError, unknown
from penguin_tui.spec.adapting import AUTO
from penguin_tui.spec.model_entry import Params
from penguin_tui.spec.models import ENSEMBLE, model_named
from penguin_tui.spec.options import spell_pair
from penguin_tui.spec.parsing import parse_param
from penguin_tui.spec.requests import SupervisedRequest, TrainRequest

MEMBERS = "members"
_MEMBER = re.compile(r"(?:([1-9]\d{0,5})\*)?(\w+)(?:\(([^()]*)\))?(?:\+|$)")
_MOST_MEMBERS = 50


class Member(NamedTuple):
    weight: int
    model: str
    params: Params = ()

    def request(self, like: SupervisedRequest) -> TrainRequest:
        """The run that trains this member alone."""
        return like.for_training(model=self.model, params=self.params)

    def __str__(self) -> str:
        settings = f"({','.join(map(spell_pair, self.params))})" if self.params else ""
        return f"{self.weight}*{self.model}{settings}"


USUAL_MEMBERS = Member(1, "boosting", (("max_iter", AUTO),)), Member(1, "additive")
"""They stand in where no leaderboard can choose, as in a search for features."""


def blend_params(members: Iterable[Member]) -> Params:
    return ((MEMBERS, "+".join(map(str, members))),)


def members_in(params: Params) -> tuple[Member, ...]:
    """The members that an ensemble's settings name, if they name any."""
    for name, _ in params:
        if name != MEMBERS:
            raise unknown("ensemble setting", name, [MEMBERS])
    text, members = "".join(str(dict(params).get(MEMBERS, "")).split()), list[Member]()
    while text:
        found = _MEMBER.match(text)
        if not found or model_named(found[2]) is ENSEMBLE or len(members) == _MOST_MEMBERS:
            raise SettingError(
                f"write up to {_MOST_MEMBERS} single models with whole weights, "
                "as in members=2*boosting(max_iter=auto)+1*additive"
            )
        settings = dict(map(parse_param, filter(None, (found[3] or "").split(","))))
        members.append(Member(int(found[1] or 1), found[2], tuple(sorted(settings.items()))))
        text = text[found.end() :]
    return tuple(members)


def lacks_members(request: SupervisedRequest) -> bool:
    """Whether it asks for an ensemble that a leaderboard has yet to choose."""
    return model_named(request.model) is ENSEMBLE and not members_in(request.params)

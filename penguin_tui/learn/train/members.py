"""What an ensemble is made of."""

from penguin_tui import words
from penguin_tui.learn.figures import view
from penguin_tui.learn.train.evaluation import Evaluation
from penguin_tui.results.figures import Bar, Grid, Prose
from penguin_tui.results.report import View
from penguin_tui.spec.blends import USUAL_MEMBERS, members_in
from penguin_tui.spec.requests import TrainRequest


def members(request: TrainRequest, evaluation: Evaluation) -> View | None:
    if not evaluation.learner.members:
        return None
    named = members_in(request.params) or USUAL_MEMBERS
    total, most = sum(one.weight for one in named), max(one.weight for one in named)
    alone = [one.request(request) for one in named]
    rows = tuple(
        (single.short_label, member.weight / total, Bar(member.weight / most))
        for member, single in zip(named, alone, strict=True)
    )
    return view(
        "Members",
        [
            Prose(
                (f"It blends {words.count(len(alone), 'model')}, led by {alone[0].model}.",), "lead"
            ),
            Grid("", ("model", "share", ""), rows, {"share": ".0%"}, tuple(alone)),
        ],
        "The ensemble answers with the weighted mean of these models' probabilities or numbers.",
        "Enter trains one alone.",
    )

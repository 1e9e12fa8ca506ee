"""A cancelled run by groups leaves the groups that had finished."""

from penguin_tui.learn import by_group
from penguin_tui.learn.run import run
from penguin_tui.spec import Experiment


def test_finished_groups_are_sent_on_the_way(penguins, monkeypatch):
    monkeypatch.setattr(by_group, "_PARTIAL_SECONDS", -1)
    news = []
    whole = run(penguins, Experiment(target="sex", by=("species",)), news.append)
    partials = [progress.partial.data["groups"] for progress in news if progress.partial]
    assert partials == [whole.data["groups"][:1], whole.data["groups"][:2]]

"""A cancelled run by groups leaves the groups that had finished."""

from penguin_tui.learn import by_group
from tests.learn.tables import run_table


def test_finished_groups_are_sent_on_the_way(penguins, monkeypatch):
    monkeypatch.setattr(by_group, "_PARTIAL_SECONDS", -1)
    news = []
    whole = run_table(penguins, "train", news.append, target="sex", by=("species",))
    partials = [progress.partial.to_json()["groups"] for progress in news if progress.partial]
    assert partials == [whole.to_json()["groups"][:1], whole.to_json()["groups"][:2]]

"""Predicting the rows of another file with the model on screen."""

import os
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from penguin_tui import words
from penguin_tui.data.subset import Subset
from penguin_tui.data.table import Table
from penguin_tui.errors import PenguinError, SettingError
from penguin_tui.jobs.runner import Job, Runner
from penguin_tui.results.report import Report
from penguin_tui.tui.commands import command
from penguin_tui.tui.kit.dialogs import Prompt
from penguin_tui.tui.kit.overlay import Overlay
from penguin_tui.tui.kit.paths import path_completions
from penguin_tui.tui.runs import Runs, Waiter
from penguin_tui.tui.state.opened import OpenedRows, Predictions
from penguin_tui.tui.state.workspace import Workspace


def _predict(why: bool, workspace: Workspace, overlay: Overlay, runs: Runs, runner: Runner) -> None:
    question = workspace.question

    def fail(message: str) -> None:
        overlay.warn(words.sentence(message))

    def show(path: str, report: Report, answer: tuple[pd.DataFrame, Table, list[str]]) -> None:
        rows, table, notes = answer
        if workspace.question != question:
            fail("the settings changed while it was predicting; press O again")
            return
        title, places = f"{Path(path).name}, predicted", np.arange(len(table))
        back = workspace.leave_for_rows()
        workspace.opened = [
            OpenedRows(title, Subset.of(table), places, report, back, Predictions(path, rows))
        ]
        overlay.tell(
            " ".join([f"Predicted {words.count(len(table), 'row')}; W writes them.", *notes])
        )

    def ask_worker(path: str, report: Report) -> None:
        try:
            arguments = report.one_model(), path, why
        except PenguinError as error:
            fail(str(error))
            return
        function, steps = "learn.saved.predict.predict_file", question.subset.steps
        runner.submit(Job("predict", function, steps, arguments, partial(show, path, report), fail))

    def submit(typed: str) -> None:
        if not os.path.exists(path := os.path.abspath(os.path.expanduser(typed))) or not typed:
            raise SettingError(f"there is no file '{typed}'")
        if not workspace.live:
            runs.start(workspace.request)
        overlay.tell(f"Predicting {Path(path).name}…")
        runs.when_finished(Waiter(partial(ask_worker, path), fail))

    help = "It needs only the original columns that the model's features come from."
    overlay.dialog = Prompt("Predict the rows of", submit, suggest=path_completions, help=help)


command("Take away", "Predict a new file", "O")(partial(_predict, False))
command("Take away", "Predict a new file, and say why for each row")(partial(_predict, True))

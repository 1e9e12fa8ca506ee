"""AutoGluon on one table, run by best_model.py in an environment of its own."""

import json
import sys
import tempfile
import time

import pandas as pd
from autogluon.tabular import TabularPredictor

train, test, target, task, answers = sys.argv[1:]
rows = pd.read_csv(train)
kind = "regression" if task == "regression" else "binary" if rows[target].nunique() == 2 else None
with tempfile.TemporaryDirectory() as folder:
    started = time.perf_counter()
    predictor = TabularPredictor(
        target,
        problem_type=kind or "multiclass",
        eval_metric="root_mean_squared_error" if task == "regression" else "log_loss",
        path=folder,
        verbosity=0,
    ).fit(rows, time_limit=60, excluded_model_types=["NN_TORCH", "FASTAI"])
    new = pd.read_csv(test).drop(columns=target)
    if task == "regression":
        said = predictor.predict(new).to_frame("prediction")
    else:
        said = predictor.predict_proba(new).rename(columns="p({})".format)
    print(json.dumps(time.perf_counter() - started))
said.to_csv(answers, index=False)

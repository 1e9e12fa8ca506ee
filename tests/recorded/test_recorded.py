"""A spread of runs gives the figures in runs.json. Accept a change with `--update-recorded`."""

import json
import shlex
from pathlib import Path

import pytest

from tests.near import near
from tests.scripts import executed
from tests.unlike import UNLIKE, write_unlike

RECORDED = Path(__file__).with_name("runs.json")
MIXED = "--features bill_length_mm,flipper_length_mm,island,sex"
RUNS = [
    *(
        f"train {MIXED} --model {model}"
        for model in ("baseline", "tree", "logistic", "knn", "forest", "boosting", "svm", "lda")
    ),
    *(
        f"train --target body_mass_g {MIXED} --model {model}"
        for model in ("tree", "linear", "knn", "forest", "boosting", "svm")
    ),
    *(
        f"train --target {target} {scheme}"
        for target in ("sex", "body_mass_g")
        for scheme in (
            "--cv 4",
            "--cv 3 --no-shuffle",
            "--repeats 3 --seed 5",
            "--cv 2 --repeats 2",
            "--group year",
            "--time year",
            "--time flipper_length_mm --cv 3",
            "--missing drop --where 'island != Dream' --kind year=category --features year,island",
        )
    ),
    "train --target sex --by species --model bayes",
    "train --raw --model logistic --features 'Date Egg,Sex,Delta 15 N (o/oo)'",
    "cluster",
    f"cluster -k auto {MIXED} --missing drop",
    "cluster --no-scale --by island",
    "search --target sex --model lda",
    "search --target body_mass_g --model linear --rank aicc",
    "search --target sex --group year --numeric 2",
    "compare --target sex",
    "compare --target body_mass_g --cv 3",
    "summary --by sex",
    *(f"train {name} --target kind --model logistic" for name in UNLIKE),
    *(f"train {name} --target amount --cv 3" for name in UNLIKE),
]


def figures(value, path=""):
    """Every number, name and flag under its path. Sentences and timings are no figures."""
    if isinstance(value, dict):
        for key, item in value.items():
            if key not in ("headline", "checks", "notes", "seconds"):
                yield from figures(item, f"{path}.{key}")
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        for index, item in enumerate(value):
            yield from figures(item, f"{path}.{index}")
    else:
        yield path[1:], value


@pytest.mark.parametrize("line", RUNS)
def test_run(line, json_of, tmp_path, request):
    action, *options = shlex.split(line)
    if options and options[0] in UNLIKE:
        path, features = write_unlike(options[0], tmp_path)
        options = [path, "--features", features, *options[1:]]
    script = tmp_path / "run.py"
    has_script = action in ("train", "cluster")
    found = dict(figures(json_of(action, *options, *(["--script", script] if has_script else []))))
    if has_script:
        found["the script prints"] = executed(script.read_text())[0]
    recorded = json.loads(RECORDED.read_text())
    if request.config.getoption("update_recorded"):
        recorded = {name: recorded.get(name) for name in RUNS} | {line: found}
        lines = (f"{json.dumps(name)}: {json.dumps(run)}" for name, run in recorded.items())
        RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    changed = {
        name: (figure, found.get(name))
        for name, figure in recorded[line].items()
        if found.get(name) != near(figure)
    }
    assert changed == {}

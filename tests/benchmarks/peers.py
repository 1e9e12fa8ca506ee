"""The alternatives: other programs, in an environment of their own, and plain scikit-learn."""

import subprocess
import sys
import venv

from tests.benchmarks.tables import CACHE, DATA

PACKAGES = ["visidata==3.4.*", "dataframe-textual==3.3.*", "lazypredict==0.3.*"]


def program(name):
    folder = CACHE / "peers"
    if not (folder / "installed").exists():
        venv.create(folder, with_pip=True)
        subprocess.run([folder / "bin" / "pip", "install", "-q", *PACKAGES], check=True)
        (folder / "installed").touch()
    return folder / "bin" / name


def timed_inside(setup, work, python=sys.executable):
    """The seconds that some code takes in a fresh process, imports aside."""
    start, stop = "start = time.perf_counter()", "print('', time.perf_counter() - start)"
    code = "\n".join([setup, "import time", start, work, stop])
    run = subprocess.run([python, "-W", "ignore", "-c", code], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    return float(run.stdout.split()[-1])


BARE_APP = """
import pandas
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("Adelie")
Bare().run()
"""

_PENGUINS = f"""
import pandas as pd
from sklearn.model_selection import train_test_split
frame = pd.read_csv({str(DATA / "penguins.csv")!r}).dropna(subset="body_mass_g")
X, y = frame.iloc[:, 2:6], frame["species"]
"""
TREE_SETUP = _PENGUINS + "from sklearn.tree import DecisionTreeClassifier\n"

TREE_SCRIPT = (
    TREE_SETUP
    + """
from sklearn.metrics import confusion_matrix
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=1, stratify=y)
tree = DecisionTreeClassifier(max_depth=2, random_state=0).fit(X_train, y_train)
print(confusion_matrix(y_test, tree.predict(X_test)), "done", flush=True)
"""
)

SPLITS = """
for seed in range(100):
    parts = train_test_split(X, y, test_size=0.3, random_state=seed, stratify=y)
    X_train, X_test, y_train, y_test = parts
    DecisionTreeClassifier(max_depth=2, random_state=0).fit(X_train, y_train).score(X_test, y_test)
"""

ELBOW_SETUP = (
    _PENGUINS + "from sklearn.cluster import KMeans\nfrom sklearn.preprocessing import scale\n"
)
ELBOW = "[KMeans(k, n_init=25, random_state=0).fit(scale(X)).inertia_ for k in range(1, 11)]"
ELBOW_AND_SILHOUETTES = """
from sklearn.metrics import silhouette_score
scaled = scale(X)
for k in range(1, 11):
    labels = KMeans(k, n_init=25, random_state=0).fit(scaled).labels_
    k > 1 and silhouette_score(scaled, labels)
"""

NUMBERS = [
    "Culmen Length (mm)", "Culmen Depth (mm)", "Flipper Length (mm)", "Body Mass (g)",
    "Delta 15 N (o/oo)", "Delta 13 C (o/oo)",
]  # fmt: skip
CATEGORIES = ["Clutch Completion", "Sex", "Island"]
SEARCH_SETUP = f"""
from itertools import combinations
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import scale
numbers, categories = {NUMBERS}, {CATEGORIES}
frame = pd.read_csv({str(DATA / "penguins_raw.csv")!r}).dropna(subset=numbers + categories)
frame[numbers] = scale(frame[numbers])
"""
SEARCH = """
for category in categories:
    for pair in combinations(numbers, 2):
        X = pd.get_dummies(frame[[*pair, category]])
        cross_val_score(LogisticRegression(), X, frame["Species"], cv=10).mean()
"""

LAZY_SETUP = (
    _PENGUINS
    + """
from lazypredict.Supervised import LazyClassifier
parts = train_test_split(X, y.factorize()[0], test_size=0.3, random_state=1, stratify=y)
"""
)
LAZY = "LazyClassifier(cv=5).fit(*parts)"

LARGE_SETUP = """
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
X = pd.read_csv({path!r})
y, numbers = X.pop("income"), list(X.select_dtypes("number"))
others = [name for name in X if name not in numbers]
encode = make_column_transformer(
    (StandardScaler(), numbers), (OneHotEncoder(handle_unknown="ignore"), others)
)
def score(model, X):
    a, b, c, d = train_test_split(X, y, test_size=0.3, random_state=1, stratify=y)
    return model.fit(a, c).score(b, d)
"""
LARGE = {
    "tree": "score(make_pipeline(encode, DecisionTreeClassifier(max_depth=3)), X)",
    "logistic": "score(make_pipeline(encode, LogisticRegression()), X)",
    "boosting": "X = X.astype(dict.fromkeys(others, 'category'))\n"
    "score(HistGradientBoostingClassifier(), X)",
}

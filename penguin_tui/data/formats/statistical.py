"""The files of statistics packages: Stata, SPSS, SAS and Weka."""

import io
import re
from typing import Any

import pandas as pd

from penguin_tui.data.formats import unpack
from penguin_tui.data.formats.frames import raw_from_frame
from penguin_tui.data.formats.raw import RawTable
from penguin_tui.data.origin import Layout, as_template
from penguin_tui.errors import ReadError
from penguin_tui.spec.source import Source

_LABELLED = {"apply_value_formats": True}
_READERS: tuple[tuple[bytes, str, str, dict[str, Any]], ...] = (
    (rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0", "Stata", "read_dta", _LABELLED),
    (rb"\$FL[23]", "SPSS", "read_sav", _LABELLED),
    (rb"\0{12}\xc2\xea\x81\x60", "SAS", "read_sas7bdat", {}),
    (rb"HEADER RECORD\*{7}LIB", "SAS", "read_xport", {}),
)
ARFF = re.compile(rb"(?i)(?:[ \t]*(?:%[^\n]*|\r)?\n)*[ \t]*@relation\s")


def is_statistical(start: bytes) -> bool:
    return any(re.match(reader[0], start) for reader in _READERS)


def read_statistical(data: bytes, source: Source) -> RawTable:
    """Values come under their labels, and those declared missing as gaps."""
    import pyreadstat

    _, package, function, options = next(one for one in _READERS if re.match(one[0], data))
    options = options | {"dates_as_pandas_datetime": True, **_catalog(function, source)}
    if source.encoding:
        options["encoding"] = source.encoding
    try:
        frame, _ = getattr(pyreadstat, function)(io.BytesIO(data), **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise ReadError(f"the {package} file cannot be read ({error}); export it again") from error
    for name, values in frame.items():
        # An age with one label, for "refused", is still a number.
        if values.dtype == "category" and sum(
            isinstance(one, str) for one in values.cat.categories
        ) * 2 < len(values.cat.categories):
            frame[name] = values.astype(object)
    arguments = "".join(f", {name}={value!r}" for name, value in options.items())
    call = f"pyreadstat.{function}({{path}}{as_template(arguments)})"
    return raw_from_frame(frame, Layout("code", code=("import pyreadstat", f"{{df}} = {call}[0]")))


def _catalog(function: str, source: Source) -> dict[str, str]:
    """SAS keeps its labels in a file of their own, beside the data."""
    path = unpack.path_of(source).resolve()
    beside = path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")
    found = [str(one) for one in beside if function == "read_sas7bdat" and one.is_file()]
    return {"catalog_file": found[0]} if found else {}


def read_arff(text: bytes, encoding: str) -> RawTable:
    import arff

    try:
        content = arff.loads(text.decode())
    except (arff.ArffException, ValueError) as error:
        raise ReadError(f"this ARFF file cannot be read ({error}); save it as CSV") from error
    frame = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    for name, kind in content["attributes"]:
        if isinstance(kind, list):
            frame[name] = frame[name].astype("category")
    code = (
        "import arff",
        f"content = arff.load(open({{path}}, encoding={encoding!r}))",
        "{df} = pd.DataFrame(content['data'], columns=[name for name, _ in content['attributes']])",
    )
    return raw_from_frame(frame, Layout("code", code=code))

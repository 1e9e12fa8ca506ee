import pytest

from penguin_tui.errors import ReadError

BODY = "oak,8,1.5\nelm,10,2.5\noak,6,3.5\n"
HEADER = "tree,age,size\n"


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("Report, spring\n\n" + HEADER + BODY, "line 3"),
        ("Report,,\nSite,North,\n,,\n" + HEADER + BODY, "line 4"),
        ("# made: 2024-01-01\n# by a, b, c\n" + HEADER + BODY, "line 3"),
        ("sep=,\n" + HEADER + BODY, "line 2"),
        ("```csv\n" + HEADER + BODY + "```\n", "line 2"),
        ("Details,,Values\n" + HEADER + BODY, "line 2"),
        (HEADER + ",-,-\n" + BODY, "units"),
        (HEADER + ",years,m\n" + BODY, "units"),
        (HEADER + BODY + "Total,24,7.5\n", "totals"),
        (HEADER + BODY + "\nSource: the survey\n", "footnote"),
        (HEADER + BODY.replace("elm", HEADER + "elm"), "repeated on line 3"),
        (HEADER + BODY.replace("elm", "  \n\n,,\nelm"), "3 empty rows"),
        (HEADER + BODY.replace("\n", ",\n"), "empty column"),
        ((HEADER + BODY).replace("\n", "\r\r\n"), "empty rows"),
        ('tree  age   size\n "oak"  8\t1.5\nelm    10   2.5 \noak  6  3.5\n', "spaces"),
        ("# tree age size\n" + BODY.replace(",", " "), "spaces"),
        (' tree , "age", size\n' + BODY.replace(",", " , "), ""),
    ],
)
def test_the_table_is_found(read, values, text, noted):
    table = read(text)
    assert list(table.columns) == ["tree", "age", "size"]
    assert values(table, "tree") == ["oak", "elm", "oak"]
    assert values(table, "size") == [1.5, 2.5, 3.5]
    assert noted in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["column_1", "column_2", "column_3"], 3),
        ("oak,?,\n" + BODY + "elm,1,2\n", ["column_1", "column_2", "column_3"], 5),
        ("1,5;2,5\n3,5;4,5\n", ["column_1", "column_2"], 2),
        ("p,x,s\ne,x,s\ne,b,s\np,x,y\n", ["column_1", "column_2", "column_3"], 4),
        ("name,city\nann,rome\nbo,oslo\n", ["name", "city"], 2),
        ("land,2019,2020\nPeru,5,7\nChad,3,1\n", ["land", "2019", "2020"], 2),
        ("0,1,2\n0.5,7,1\n0.25,3,9\n", ["0", "1", "2"], 2),
        (",size\n0,1.5\n1,2.5\n", ["column_1", "size"], 2),
        ("a,a,,a_2\n1,2,3,4\n", ["a", "a_3", "column_3", "a_2"], 1),
        ('"age" "size"\n"1" 8 1.5\n"2" 10 2.5\n', ["column_1", "age", "size"], 2),
        ("age,size\nr1,8,1.5\nr2,10,2.5\n", ["column_1", "age", "size"], 2),
        ("size\n1,5\n2,25\n\n3,5\n", ["size"], 4),
        ("full name\nAnn Lee\nBo Chen\nLee, Al\n", ["full name"], 3),
        ("address\n12 Main St\n7 High St\n", ["address"], 2),
        ("film,tags\nUp,a|b|c\nIt,d|e|f\n", ["film", "tags"], 2),
        ("firm,sales\nShell,5\nEni,7\nTotal,9\n", ["firm", "sales"], 3),
        ("bed,crop,kg\nA,kale,lost\nB,leek,3\nC,kale,5\nD,kale,6\n", ["bed", "crop", "kg"], 4),
        ("a,b\nx,1\nNA,NA\ny,2\n", ["a", "b"], 3),
    ],
)
def test_names_and_rows(read, text, names, rows):
    table = read(text)
    assert (list(table.columns), len(table)) == (names, rows)


def test_overrides(read):
    assert len(read(HEADER + BODY, header=0)) == 4
    assert list(read("junk\n" + BODY, header=2).columns) == ["oak", "8", "1.5"]
    assert list(read("a:b\n1:2\n", separator=":").columns) == ["a", "b"]
    assert list(read("имя,б\nя,2\n".encode("cp1251"), encoding="cp1251").columns) == ["имя", "б"]


def test_a_short_row_is_kept_and_reported(read, values):
    table = read(HEADER + '"two\nlines",1,2\nash,4\n' + BODY)
    assert values(table, "size") == [2, None, 1.5, 2.5, 3.5]
    assert "Line 4 has fewer than 3 fields" in " ".join(table.notes)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER + "ash,4,1,5\n" + BODY, "line 2 has 4 fields"),
        (HEADER + BODY * 100 + "ash,4,1,5\n", "line 302 has 4 fields"),
        (HEADER + BODY + 'ash,4,"1\n' + BODY, "line 5"),
        (HEADER + BODY + '"ash,4,1\n' + BODY + '"yew",1,2\n', "line 5"),
        ("", "empty"),
        ("\n \n", "empty"),
        (HEADER, "no rows"),
        (bytes(range(256)) * 8, "binary"),
        (bytes(4096), "binary"),
    ],
    ids=lambda value: repr(value[-20:]),
)
def test_a_broken_file_gets_its_cause(read, content, cause):
    with pytest.raises(ReadError, match=cause):
        read(content)

import pytest

from isosim.errors import InputError
from isosim.experiments.results.implementations import read_implementations

HEADER = "label,prime,multipliers,slices,clock_mhz\n"
CLEAN = HEADER + "small,p503,4,5491,204.1\nlarge,p751,8,14447,199\n"


def read(folder, text):
    (folder / "runs.csv").write_bytes(text.encode())
    return [(row.label, row.keys, row.figures) for row in read_implementations(folder / "runs.csv")]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , ").replace("\n", ",,\n,,,,\n"),
        "Vivado runs,,,,\n\n" + CLEAN,
        CLEAN.replace("clock_mhz", "Clock (MHz)").replace("slices", '"Slices"'),
        CLEAN.replace("_mhz", "_mhz,Notes").replace("204.1", '204.1,"tight: 3 tries, #2"'),
    ],
)
def test_results_read_the_same_however_they_are_saved(tmp_path, text):
    assert read(tmp_path, text) == [
        ("small", {"prime": "p503", "multipliers": 4}, {"slices": 5491, "clock_mhz": 204.1}),
        ("large", {"prime": "p751", "multipliers": 8}, {"slices": 14447, "clock_mhz": 199}),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "Total,,12,19938,403.1\n", "line 4: this row is no design"),
        (CLEAN + ",,,19938,403.1\n", "line 4: this row is no design"),
        (CLEAN.replace("5491", '"5,491"'), "line 2: slices: .* no thousands separator"),
        (CLEAN.replace("5491", "5.491"), "line 2: slices: .* no thousands separator"),
        (CLEAN.replace(",", ";").replace(".", ","), "line 2: clock_mhz: .* decimal point"),
        (CLEAN.replace("204.1", "204,1"), "line 2: a cell has no column name"),
        (CLEAN.replace("199", "#REF!"), "line 3: clock_mhz: expected a number"),
        ("device,xc7a100t\n" + CLEAN, "line 1: expected the header"),
        (CLEAN.replace("multipliers", "Slices"), "line 1: the column slices is there twice"),
        (CLEAN.replace("p751", "```"), "line 3: prime: '```' is no value"),
        (CLEAN.replace("p751", '"{e2: 4, e2: 6}"'), "line 3: prime: .* duplicate key"),
        (HEADER, "no design under the header"),
        ("", "expected the header"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize(
    "cell", ["", "N/A", "n/a", "NA", "n.a.", "#N/A", "-", "--", "—", "?", "NaN", "None", "NULL"]
)
def test_a_figure_that_is_marked_as_missing_is_unknown(tmp_path, cell):
    (_, _, figures), _ = read(tmp_path, CLEAN.replace("5491", cell))
    assert figures == {"clock_mhz": 204.1}

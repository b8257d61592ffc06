import csv
import io
from itertools import product

from common.lines import tsv_lines
from corpora.models import Role

CELLS = [None, "", "None", " a ", '"', 'a "b"', "a\tb", "a\nb", "a\rb", "%s", "é\u2028", 0, 0.1, Role.LEAD]


def by_csv(row):
    line = io.StringIO()
    # With CRLF as the terminator, every Python version quotes a cell that holds either character.
    csv.writer(line, delimiter="\t", lineterminator="\r\n").writerow(row)
    return line.getvalue()[:-2] + "\n"


def test_lines_are_those_of_the_csv_module():
    rows = [list(row) for width in (0, 1, 3, 2, 0) for row in product(CELLS, repeat=width)]
    assert list(tsv_lines(rows)) == list(map(by_csv, rows))

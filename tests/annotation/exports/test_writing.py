import csv
import io
import re
import zipfile
from itertools import product

import pytest

from annotation.exports.spreadsheets import csv_lines
from common.zipping import zipped


def plainly_defused(text):
    text = re.sub(r'(?<=[,;\t\r\n])(?=[ "]*[=@]|"*[-+][^\s\d])', "'", text)
    return f"'{text}" if re.match(r"[\t\r\n]|\s*[-=+@＝＋－＠]", text) else text


@pytest.mark.parametrize("separator", ",;")
def test_csv_is_that_of_the_csv_module_with_formulas_defused(separator):
    texts = ["".join(each) for size in range(5) for each in product(',;\t\r\n" =-＠a1', repeat=size)]
    expected = io.StringIO()
    csv.writer(expected, delimiter=separator).writerows((plainly_defused(text), None, 7) for text in texts)
    lines = csv_lines(((text, None, 7) for text in texts), separator)
    assert "".join(lines) == "\ufeff" + expected.getvalue()


def test_files_of_no_one_and_many_pieces_come_out_of_the_zip_whole():
    files = {
        "many": [f"{number} é{'.' * 500}\n" for number in range(7000)],
        "none": [],
        "exactly one": ["a" * 2**20],
        "long only in bytes": ["é" * 2**19],
    }
    archive = zipfile.ZipFile(io.BytesIO(b"".join(zipped(files.items()))))
    assert {name: archive.read(name).decode() for name in archive.namelist()} == {
        name: "".join(lines) for name, lines in files.items()
    }


def test_a_failure_while_a_piece_is_compressed_is_raised():
    def lines():
        yield "a" * 2**21
        raise LookupError

    with pytest.raises(LookupError):
        list(zipped([("file", lines())]))

"""A mistake raises the one public error, which names arguments and no flags."""

import ast
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from monalign import InputError, agreement, align, rank, read_documents, summarize
from monalign.library.calls import reworded
from tests.support.processes import CHECKOUT

A, B = ["The ferry sank.", "Nobody was hurt."], ["A ferry went down."]
ROW = {"document": "x", "text": A[0]}
FLAG = re.compile(r"(?<![\w-])--[a-z]")

MISTAKES = {
    "`documents` must be a list of strings, but is 'The ferry sank.'": lambda: align(A[0], B),
    "`other` must be a list of strings, but is 'A ferry went down.'": lambda: rank(A, B[0]),
    "`documents` must be a list or a dict, but is 'reports/'": lambda: summarize("reports/"),
    "`documents` must be a list or a dict, but is None": lambda: rank(None),
    "`documents` must be a list of strings, but is of type set": lambda: rank(set(A), B),
    "`other` must be a list of strings, but is of type DataFrame": lambda: rank(A, pd.DataFrame({"x": B})),
    '`documents[2]` must be a string, but is nan. Write ""': lambda: align([*A, np.nan], B),
    "`other[1]` must be a string, but is <NA>": lambda: rank(A, pd.Series([*B, None], dtype="string")),
    "`documents['b'][0]` must be a string, but is b'x'": lambda: rank({"a": A, "b": [b"x"]}),
    "`documents[1]` must be a string or a list of strings, but is None": lambda: summarize([A, None]),
    "`read_documents` reads files": lambda: summarize([Path("a.txt")]),
    "`documents[0][0]` is not valid Unicode": lambda: summarize([["half \ud800 a pair"]]),
    "`documents` holds no text": lambda: align([""], []),
    "`a key of documents` must be a string or a whole number": lambda: rank({(1, 2): A}),
    "has the document '1' more than once": lambda: rank({1: A, "1": B}),
    "looks like a table's columns": lambda: rank({"document": ["x", "y"], "text": A}),
    "needs the columns 'document' and 'text', but row 0 has ['x']": lambda: rank(pd.DataFrame({"x": A})),
    "`documents[1]` must be a record": lambda: rank([ROW, A[0]]),
    "has the id '7' more than once": lambda: rank([ROW | {"id": 7}] * 2),
    "`documents[0]['date']` must be a date": lambda: summarize([ROW | {"date": "05/03/2009"}]),
    "`unit` says how to cut whole texts": lambda: align(A, B, unit="sentence"),
    "Unknown language code 'english'": lambda: rank(A, B, language="english"),
    "Unknown method 'adaptive'": lambda: rank(A, B, method="adaptive"),
    "Unknown scope 'any'": lambda: align(A, B, scope="any"),
    "`top` must be a whole number, but is 1.5": lambda: rank(A, B, top=1.5),
    "`threshold` must be a number, but is '0.5'": lambda: align(A, B, threshold="0.5"),
    "a probability from 0 to 1": lambda: align(A, B, threshold=np.nan),
    "`semantic` must be True or False": lambda: align(A, B, semantic="no"),
    "`count` must be 1 or more": lambda: align(A, B).ask(0),
    "`labels`: On row 0, b is '1', which is no segment in document 1": lambda: align(
        A, B, labels=[(0, 1, 1)]
    ),
    "On row 0, a is '-1', which is no segment": lambda: align(A, B, labels={(-1, 0): 1}),
    "`labels`: On row 1, the label 'x'": lambda: align(A, B, labels=[(0, 0, 1), (1, 0, "x")]),
    "different labels on row 0 and row 1": lambda: align(A, B, labels=[(0, 0, 1), (0, 0, 0)]),
    "`labels[0]` must be a record or (a, b, label)": lambda: align(A, B, labels=[(0, 0)]),
    "`a key of labels` must be a pair": lambda: align(A, B, labels={0: 0}),
    "needs the keys 'document_a' and 'document_b'": lambda: align([A, B, []], labels=[(0, 0, 1)]),
    "A file names segments by id": lambda: align(A, B, labels="labels.tsv"),
    "missing.tsv: No such file": lambda: align([ROW], labels="missing.tsv"),
    "`scores`: On row 0, the score is empty, null or NaN": lambda: align(A, B, scores=[(0, 0, np.nan)]),
    "Give only one of `words`": lambda: summarize([A], words=5, share=0.5),
    "No sentence fits": lambda: summarize([A], words=1),
    "`votes` has 2, `other` has 1": lambda: agreement([1, 0], [1]),
    "`votes` must be a list of labels, but is 'yes'": lambda: agreement("yes", "yes"),
    "`votes[0]` must be a record, unless `other`": lambda: agreement([1, 0]),
    "`votes[0]` must be one label": lambda: agreement([[1]], [1]),
    "`votes` is empty": lambda: agreement([], []),
    "two annotators or more": lambda: agreement({"ana": [1, 0]}),
    "`positive` must be a list": lambda: agreement([1], [1], positive="yes"),
    "Unknown level 'ratio'": lambda: agreement([1], [1], level="ratio"),
    "(labels={WRITTEN: NUMBER})": lambda: agreement(["low"], ["high"], level="ordinal"),
    "(columns={'label': NAME})": lambda: agreement([{"item": 1, "annotator": "ana", "x": 1}]),
    "(columns={'item': NAME})": lambda: agreement([{"annotator": "ana", "label": 1}]),
    "(columns={'annotator': NAME})": lambda: agreement([{"x": 1}], columns={"label": "x"}),
    "an archive's votes": lambda: agreement([dict.fromkeys(["a", "b", "status", "milliseconds"], 1)]),
    "missing: No such file or folder": lambda: read_documents("missing"),
    "`paths` is empty": lambda: read_documents([]),
    "`paths` must be a path or a list of paths, but is ''": lambda: read_documents(""),
    "take the texts themselves": lambda: read_documents(["One.\n\nTwo."]),
    "`header` must be True, False or None": lambda: read_documents("x", header="no"),
    "`topic` must be a string": lambda: read_documents("x", topic=1),
}


@pytest.mark.parametrize("message", MISTAKES)
def test_a_mistake_is_named(message):
    with pytest.raises(InputError, match=re.escape(message)) as raised:
        MISTAKES[message]()
    assert not FLAG.search(str(raised.value))


def test_the_advice_of_a_refused_file_works(tmp_path):
    (tmp_path / "t.csv").write_text(f"text,date\n{A[0]},05/03/2009\n{A[1]},06/03/2009\n")
    with pytest.raises(InputError, match=re.escape("(date_order='dmy' or 'mdy')")):
        read_documents(tmp_path)
    assert read_documents(tmp_path, date_order="dmy")[0]["date"] == "2009-03-05"


def test_every_flag_in_a_shared_message_has_its_argument():
    patterns = [
        *("aligner/**/*.py", "corpora/readers/*.py", "corpora/text/*.py", "summarizer/methods/*.py"),
        *(f"annotation/**/{name}.py" for name in ("vote_tables", "wide_sheets", "spellings", "scales")),
        "monalign/library/*.py",
    ]
    flagged = [
        node.value
        for pattern in patterns
        for path in CHECKOUT.glob(pattern)
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and FLAG.search(node.value)
    ]
    assert len(flagged) > 40
    # The one that is left goes on with a role, and the mistakes above have each role.
    assert list(filter(FLAG.search, reworded(flagged))) == ["choose one (--column "]

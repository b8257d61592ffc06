"""Formats that are text but not prose. They are refused by name, as their markup would become segments."""

import re

_TIME = r"\d+:\d\d[:\d]*[,.]\d+"
_XML = r"\A\s*(?:<[?!][^<>]*>\s*){0,8}"
_LINES = "read that as one segment a line (--rule segments)"
_PAIRS = "save its pairs as a table with two columns of text, and import that as pairs or gold"
# A name, the way out, the extensions that mean nothing else, and how such a file begins under any name.
_FORMATS = (
    (
        "subtitles",
        "save their text without the times as .txt, as a subtitle editor's export does",
        ("srt", "vtt", "sbv", "ttml", "dfxp"),
        rf"\AWEBVTT|\A\[Script Info\]|^{_TIME} *(?:--> *|,){_TIME}\b|\A\{{\d+\}}\{{\d+\}}|{_XML}<tt\s",
    ),
    (
        "CoNLL-U",
        f"copy what follows each “# text = ” to a .txt file, one sentence a line, and {_LINES}",
        ("conllu", "conllup", "cupt"),
        r"^# (?:text|sent_id) = .*\n(?:#.*\n){0,30}1(?:-\d)?\t",
    ),
    (
        "CoNLL or another format with one token a line",
        f"join each sentence's tokens on one line of a .txt file, and {_LINES}",
        ("conll", "conllx", "vrt", "iob", "iob2"),
        r"\A-DOCSTART-|^1(?:\t[^\t\n ]+){5,}\n2(?:\t[^\t\n ]+){5,}$|^<s\b.*>\n(?:\S+(?:\t\S+)+\n){2}"
        r"|\A(?=(?s:.*)[ \t]B-[A-Za-z]+$)(?:(?:\S+[ \t]){1,4}(?:O|[BI]-[A-Za-z]+)\n+){5}",
    ),
    ("a TMX translation memory", _PAIRS, ("tmx",), rf"{_XML}<tmx\b"),
    ("XLIFF", _PAIRS, ("xlf", "xliff", "sdlxliff"), rf"{_XML}<xliff\b"),
    ("a list of pairs for a word aligner", _PAIRS, (), r"\A(?:[^|\n]+ \|\|\| [^|\n]+(?:\n|\Z)){2}"),
    (
        "a table divided by spaces",
        "save it as CSV, as R's write.csv does",
        (),
        r'\A(?:"\w*" )*"\w+"\n"?\d+"? (?:\S+ )*"',
    ),
    ("a gettext catalogue", _PAIRS, (), r'^msgid ".*"\nmsgstr "'),
    (
        "an ELAN, Praat or CHAT transcript",
        f"export one tier as plain text, one utterance a line, and {_LINES}",
        ("eaf", "textgrid", "cha"),
        rf'{_XML}<ANNOTATION_DOCUMENT\b|\AFile type = "ooTextFile|^@Begin\n@Languages',
    ),
    (
        "a bracketed treebank",
        f"save each tree's words on one line of a .txt file, and {_LINES}",
        ("mrg", "ptb"),
        r"\A\s*\((?:ROOT|TOP)?\s*\([A-Z][-A-Z\d]*\s+\([A-Z]",
    ),
    ("M2", f"copy the lines that begin with S to a .txt file, and {_LINES}", (), r"^A -?\d+ -?\d+\|\|\|"),
    ("brat annotation", "give the .txt file beside it", (), r"\AT\d+\t\S+ \d+ \d+[\t;]"),
    ("LaTeX", "convert it to Markdown, as pandoc does", ("tex",), r"^\\documentclass[\[{]"),
    ("RTF", "save it as .docx", (), r"\A\{\\rtf"),
    (
        "XML or SGML other than TEI and newswire with a <DOC> for each story",
        "save its text as .txt, or as a table",
        ("xml", "sgml", "sgm"),
        r"\A\s*<\?xml\b",
    ),
)
# Each pattern starts where a line does, so one quick pass clears most texts of them all.
_ANY_MARKUP = re.compile(f"^(?:{'|'.join(pattern for *_, pattern in _FORMATS)})", re.MULTILINE)


def markup_refusal(text: str, extension: str) -> str | None:
    beginning = "\n".join(text[:4000].splitlines())
    is_suspect = _ANY_MARKUP.search(beginning)
    for name, remedy, extensions, pattern in _FORMATS:
        if extension in extensions or (is_suspect and re.search(pattern, beginning, re.MULTILINE)):
            return f"It is {name}, a format that is not read: {remedy}."
    return None

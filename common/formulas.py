"""The apostrophes that keep a spreadsheet from running a CSV file's text as a formula."""

import re

_START = r"[\t\r\n]|\s*[-=+@＝＋－＠]"
# A spreadsheet set to another separator splits the cell there, and what follows starts a cell.
_AFTER_SEPARATOR = r'[ "]*[=@]|"*[-+][^\s\d]'
_FORMULA = re.compile(_START)
_FORMULA_AFTER_SEPARATOR = re.compile(rf"[,;\t\r\n](?={_AFTER_SEPARATOR})")
_GUARD = re.compile(rf"^'(?={_START})|(?<=[,;\t\r\n])'(?={_AFTER_SEPARATOR})")


def guarded(text: str) -> str:
    # Most texts have none of these, and the search would take longer than all the rest.
    if "=" in text or "@" in text or "+" in text or "-" in text:
        text = _FORMULA_AFTER_SEPARATOR.sub(lambda found: f"{found[0]}'", text)
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return _GUARD.sub("", text) if "'" in text else text

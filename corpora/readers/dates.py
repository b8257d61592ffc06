"""Dates as people and programs write them. Day and month are never guessed."""

import datetime
import re
from typing import Any

from common.errors import InputError
from corpora.readers.reports import Undecided

_YEAR_FIRST = re.compile(
    r"(\d{4})([-/._]?)(\d\d)\2(\d\d)(?!\d)|(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)"
)
_YEAR_LAST = re.compile(r"(?:[^\W\d]+[.,]? +)?(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)(?!\d)")
_SPREADSHEET_DAYS = re.compile(r"[1-6]\d{4}(\.\d+)?")
_UNIX_TIME = re.compile(r"(\d{9,10})(000|\d{3})?")
_LONGEST_DATE = 64


def leading_date(text: str) -> datetime.date | None:
    """The year, month and day that begin a file's name or a time stamp."""
    match = _YEAR_FIRST.match(text)
    if not match:
        return None
    year, month, day = (int(part) for part in match.groups() if part and part.isdigit())
    # Eight digits are as often a serial number.
    return _date(year, month, day) if not match[0].isdigit() or 1800 <= year <= 2100 else None


def parse_dates(places: dict[str, str], order: str | None, language: str) -> dict[str, datetime.date | None]:
    """Each of a column's distinct values, given with its place, as a date or None."""
    order = order or _column_order(places)
    return {value: _parse(value, order, language) for value in places}


def order_taken(places: dict[str, str], order: str | None) -> str:
    """Empty where no value has its year last."""
    return (order or _column_order(places)) if any(map(_YEAR_LAST.match, places)) else ""


def written_date(text: str, language: str = "en") -> datetime.date | None:
    """A date in a file's metadata, where it can be read in one way only."""
    try:
        return parse_dates({text.strip(): ""}, None, language)[text.strip()]
    except InputError:
        return None


def _column_order(places: dict[str, str]) -> str:
    parts = {value: (int(m[1]), int(m[2])) for value in places if (m := _YEAR_LAST.match(value))}
    day_first = next((value for value, (a, b) in parts.items() if b <= 12 < a <= 31), None)
    month_first = next((value for value, (a, b) in parts.items() if a <= 12 < b <= 31), None)
    if day_first and month_first:
        raise InputError(
            f"The dates mix two orders: {day_first} on {places[day_first]} has the day first, and "
            f"{month_first} on {places[month_first]} the month. Write them as YYYY-MM-DD."
        )
    doubtful = next(
        (value for value, (a, b) in parts.items() if a != b and 0 < a <= 12 and 0 < b <= 12), None
    )
    if doubtful and not day_first and not month_first:
        raise Undecided(
            f"The date {doubtful} on {places[doubtful]} is ambiguous: nothing tells day from month. "
            "Set the date order (--date-order dmy or mdy), or write dates as YYYY-MM-DD.",
            "date_order",
        )
    return "mdy" if month_first else "dmy"


def _parse(value: str, order: str, language: str) -> datetime.date | None:
    if _YEAR_FIRST.match(value):
        return leading_date(value)
    if match := _YEAR_LAST.match(value):
        first, second, year = map(int, match.groups())
        if len(match[3]) == 2:
            year += 1900 if year >= 69 else 2000
        return _date(year, second, first) if order == "dmy" else _date(year, first, second)
    if _SPREADSHEET_DAYS.fullmatch(value):
        return datetime.date(1899, 12, 30) + datetime.timedelta(days=int(value[:5]))
    if match := _UNIX_TIME.fullmatch(value):
        return datetime.datetime.fromtimestamp(int(match[1]), datetime.UTC).date()
    has_words = any(map(str.isalpha, value)) and any(map(str.isdigit, value))
    return _spelt_out(value, language) if has_words and len(value) <= _LONGEST_DATE else None


def _spelt_out(value: str, language: str) -> datetime.date | None:
    import dateparser
    from dateparser.data import language_order

    languages = [code for code in dict.fromkeys([language, "en"]) if code in language_order]
    strict: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    # Only a month's name makes both orders agree.
    day_first, month_first = (
        dateparser.parse(value, languages=languages, settings=strict | {"DATE_ORDER": order})
        for order in ("DMY", "MDY")
    )
    return day_first.date() if day_first and day_first == month_first else None


def _date(year: int, month: int, day: int) -> datetime.date | None:
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None

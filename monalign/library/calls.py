"""What stands between a caller in Python and the code that the commands and the pages share."""

import csv
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from common.errors import InputError

# Is told what the user should know, though the work goes on.
Notify = Callable[[str], None]

# The shared messages name the commands' flags.
_ARGUMENTS = {
    "(--annotators NAME NAME)": "(annotators=[NAME, NAME])",
    "(--column annotator=NAME)": "(columns={'annotator': NAME})",
    "(--column date=NAME)": "(columns={'date': NAME})",
    "(--column id=)": "(columns={'id': ''})",
    "(--column id=NAME, or id=)": "(columns={'id': NAME} or columns={'id': ''})",
    "(--column item=NAME)": "(columns={'item': NAME})",
    "(--column label=NAME)": "(columns={'label': NAME})",
    "(--column text=NAME)": "(columns={'text': NAME})",
    "(--date-order dmy or mdy)": "(date_order='dmy' or 'mdy')",
    "(--first-side)": "(first_side=NAME)",
    "(--folders sides)": "(folders='sides')",
    "(--folders topics)": "(folders='topics')",
    "(--header)": "(header=True)",
    "(--no-header)": "(header=False)",
    "(--label None=)": "(labels={'None': None})",
    "(--label None=LABEL)": "(labels={'None': LABEL})",
    "(--label WRITTEN=NUMBER)": "(labels={WRITTEN: NUMBER})",
    "(--rule segments)": "(rule='segments')",
    "(--sheet NAME)": "(sheet=NAME)",
    "which --label names": "which `labels` names",
    "--label overrules": "`labels` overrules",
    "name one with --positive": "name one in `positive`",
    "The option --positive": "`positive`",
    "a lower --threshold": "a lower `threshold`",
    "--lambda has no effect without --method igr-mmr": "`lambda_` has no effect without method='igr-mmr'",
    "`monalign segments` lists the names, which depend on --unit": "Ids depend on `unit`",
}


def reworded(messages: Iterable[str]) -> list[str]:
    return list(map(_reworded, messages))


def _reworded(message: str) -> str:
    for flag, argument in _ARGUMENTS.items():
        message = message.replace(flag, argument)
    return message


@contextmanager
def from_python() -> Iterator[None]:
    """Every mistake leaves as an `InputError` that names arguments, and the process stays as it was."""
    # The table reader raises this limit, which is the whole process's.
    longest_cell = csv.field_size_limit()
    try:
        yield
    except InputError as error:
        raise InputError(_reworded(str(error))) from None
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}." if error.filename else str(error)) from error
    finally:
        csv.field_size_limit(longest_cell)

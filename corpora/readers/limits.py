"""How much input is taken, and the refusal past that."""

import os
from dataclasses import dataclass, fields
from typing import Self

from common.errors import InputError

_EXCESSES = {
    "upload_bytes": "The files hold more than {:,} bytes",
    "zip_files": "The archives hold more than {:,} files",
    "unpacked_bytes": "Unpacked, the files would hold more than {:,} bytes",
    "nesting": "It is nested more than {:,} levels deep",
    "segment_characters": "A segment is longer than {:,} characters",
}


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 500_000_000
    zip_files: int = 100_000
    unpacked_bytes: int = 1_000_000_000
    nesting: int = 32
    segment_characters: int = 10_000_000

    @classmethod
    def from_environment(cls) -> Self:
        given = {limit.name: os.environ.get(_setting(limit.name), "").strip() for limit in fields(cls)}
        for name, value in given.items():
            if value and not (value.isdecimal() and int(value) > 0):
                raise InputError(f"{_setting(name)} must be a whole number above 0, not {value!r}.")
        return cls(**{name: int(value) for name, value in given.items() if value})

    def refusal(self, name: str) -> InputError:
        return InputError(
            f"{_EXCESSES[name].format(getattr(self, name))}, the limit set by {_setting(name)}."
        )

    def check(self, name: str, amount: int) -> None:
        if amount > getattr(self, name):
            raise self.refusal(name)


DEFAULT_LIMITS = Limits()


def _setting(name: str) -> str:
    return f"MONALIGN_MAX_{name.upper()}"

from collections.abc import Collection


class InputError(Exception):
    """A mistake that the user can mend. The message is one line that names the cause."""


class Refused(InputError):
    """A well-formed request that a rule forbids as things stand. Programs tell the rule by its code."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message)
        self.code = code


class Unavailable(Exception):
    """The same request will work in a moment."""


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {what} {value!r}: use one of {', '.join(choices)}.")

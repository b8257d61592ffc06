"""Ids that come from outside. A larger number than the database holds would be an error there, not a miss."""

# The largest whole number that JavaScript holds exactly.
LARGEST_ID = 2**53 - 1


def is_id(text: str) -> bool:
    return text.isdecimal() and len(text) < 19

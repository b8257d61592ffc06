"""Noticing a table of votes or gold that a model seems to have written."""

import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from corpora.readers.reports import listing

# People are called Bert, Claude and Gemma too, so those need a version or a size.
_MODEL = re.compile(
    r"(?<![a-z])(?:(?:chat ?)?gpt|llms?|llama|mi[sx]tral|gemini|qwen|deepseek|openai|anthropic|ollama|labse"
    r"|[sm]bert|(?:ro|de)berta[-_ ](?:v\d|base|large)|xlm|minilm|mpnet|model|classifier|encoder|predictions?)"
    r"(?![a-z])|(?<![a-z])(?:bert|claude|gemma|phi)[-_ ]?(?:\d|base|large|sonnet|opus|haiku)|\d+b-instruct"
)


def model_notices(names: Iterable[str]) -> list[str]:
    """`names` are the annotators' and the file's."""
    found = sorted({name for name in names if _MODEL.search(name.casefold())})
    message = _(
        "%s sounds like a model. Imported here, its labels would count as people's work. Bring them in as "
        "predictions instead, under “Your own model” or with the command monalign import predictions."
    )
    return [message % listing(found)] if found else []

"""The API's JSON parser. `rest_framework.views` imports this module, so it must not import that one."""

import json
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import exceptions, parsers


class JSONParser(parsers.JSONParser):
    def parse(self, *args: Any, **options: Any) -> Any:
        try:
            data = super().parse(*args, **options)
            # JSON can spell what no text holds, and what no reply that quotes it could be written with.
            json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
        except RecursionError:
            raise exceptions.ParseError(_("The JSON is nested too deeply.")) from None
        except UnicodeEncodeError:
            raise exceptions.ParseError(_("The JSON holds half of a surrogate pair.")) from None
        except ValueError:
            raise exceptions.ParseError(_("The JSON holds a number that is too large.")) from None
        return data

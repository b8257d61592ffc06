"""Walking every route of the URL configuration."""

import io
import itertools
import re
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from django.apps import apps
from django.conf import settings
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils.regex_helper import normalize

from tests.support.processes import CHECKOUT

TABLE = "tests/monalign/routes.txt"
WORLD = "tests/monalign/route_world.py"
_DOWNLOADS = ("download", "api-export")
# For the routes that need a query, or work harder with one.
_QUERIES = {
    "pairs": ["", "state=aligned&order=highest", "order=highest&page=90", "q=prices"],
    "votes-needed": ["", "kind=share&percent=20"],
    "documents": ["", "q=prices"],
    "history": ["", "q=prices"],
    "search": ["q=prices", "q=%22oil+prices%22", "q=the"],
    "passage": ["", "q=prices"],
    "api-results": ["", "show=all"],
    "api-segments": ["", "search=prices"],
    "api-documents": ["", "search=prices"],
    "api-neighbours": ["segments={segment_id}"],
}


@dataclass(frozen=True)
class Route:
    name: str
    # The address, with `%(argument)s` for each argument.
    template: str

    @property
    def arguments(self):
        return re.findall(r"%\((\w+)\)s", self.template)

    def addresses(self, known):
        choices = [self._values(argument, known) for argument in self.arguments]
        return [
            self.template % dict(zip(self.arguments, values, strict=True))
            for values in itertools.product(*choices)
        ]

    def _values(self, argument, known):
        value = known.get(f"{self.name} {argument}", known.get(argument))
        if value is None and argument == "object_id":
            # The Django admin's address names the model. Tried: its first row, and one given by model.
            rows = apps.get_model(*self.template.split("/")[2:4]).objects
            return sorted({rows.earliest("pk").pk, known.get(rows.model, rows.earliest("pk").pk)})
        assert value is not None, (
            f"The route {self.name} needs a value for <{argument}>. In {WORLD}, make such a thing in "
            f'`arguments_in` and add "{argument}": its id (or "{self.name} {argument}": [values]).'
        )
        return value if isinstance(value, list) else [value]


def all_routes(patterns=None, namespace="", written="", template="/"):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        path, address = written + str(each.pattern), template + normalize(each.pattern.regex.pattern)[0][0]
        if isinstance(each, URLResolver):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from all_routes(each.url_patterns, inner, path, address)
        else:
            yield Route(namespace + each.name if each.name else path, address)


def table():
    lines = (CHECKOUT / TABLE).read_text().splitlines()
    return [line.split() for line in lines if line.strip() and not line.startswith("#")]


def line_for(route, lines):
    def matches(name):
        return name == route.name or (name.startswith("admin") and fnmatchcase(route.name, name))

    return next((line for line in lines if matches(line[0])), None)


def readings(known, *, downloads=False, only_known=False):
    """Each page and each GET of the API: its name, its address, and who may read it."""
    lines = table()
    for route in all_routes():
        reader = line_for(route, lines)[1]
        is_generated = route.name.startswith("admin") and not route.name.endswith(("_changelist", ":index"))
        if reader == "-" or is_generated or (route.name in _DOWNLOADS and not downloads):
            continue
        if only_known and not all({each, f"{route.name} {each}"} & known.keys() for each in route.arguments):
            continue
        for address, query in itertools.product(route.addresses(known), _QUERIES.get(route.name, [""])):
            yield f"{route.name}?{query}".rstrip("?"), f"{address}?{query.format(**known)}", reader


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class Visitor:
    """Each request starts from the same sign-in, whatever the one before did to it."""

    def __init__(self, person, **options):
        self.client = Client(raise_request_exception=False, **options)
        self.session = person and person.client.cookies[settings.SESSION_COOKIE_NAME].value

    def request(self, method, address, data=None):
        self.client.cookies.clear()
        if self.session:
            self.client.cookies[settings.SESSION_COOKIE_NAME] = self.session
        return getattr(self.client, method.lower())(address, *([data] if data else []))


def is_refusal(response):
    if response.status_code == 302:
        target = urlsplit(response.url)
        if response.request["PATH_INFO"] == reverse("admin:logout"):
            return target.path == reverse("admin:index")
        return target.path in (reverse("login"), reverse("admin:login")) and "next=" in target.query
    return response.status_code in (401, 403, 404, 405)


def readable(content):
    """The bytes, with every zip in them unpacked: a workbook is one too."""
    if not content.startswith(b"PK\x03\x04"):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return b"\n".join(name.encode() + readable(archive.read(name)) for name in archive.namelist())

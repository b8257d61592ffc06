from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.processes import CHECKOUT


def listed(*names):
    lines = [line for name in names for line in (CHECKOUT / name).read_text().splitlines()]
    return [Requirement(line) for line in lines if line and not line.startswith("#")]


def test_every_requirement_has_a_known_good_version_that_it_allows():
    pinned = {
        canonicalize_name(each.name): str(each.specifier).removeprefix("==")
        for each in listed("constraints.txt")
    }
    needed = listed("requirements.txt", "requirements-dev.txt", "requirements-semantic.txt")
    on_linux = [each for each in needed if not each.marker or each.marker.evaluate({"sys_platform": "linux"})]
    assert [each for each in on_linux if pinned[canonicalize_name(each.name)] not in each.specifier] == []

import pytest

pytest.register_assert_rewrite("tests.model.checks", "tests.model.operations", "tests.model.site")

from tests.model.site import Site  # noqa: E402


@pytest.fixture
def site(db, settings):
    # Holding every reply to the schema would take a third of the time, and other tests do it.
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if not name.startswith("tests.")]
    return Site()

from hashlib import sha256
from pathlib import Path

HERE = Path(__file__).parent


def test_no_released_migration_is_edited():
    released = dict(reversed(line.split()) for line in (HERE / "migrations.sha256").read_text().splitlines())
    today = {name: sha256((HERE.parents[1] / name).read_text().encode()).hexdigest() for name in released}
    assert today == released
    assert "annotation/migrations/0001_initial.py" in today

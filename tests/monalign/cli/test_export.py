"""`monalign export`, and `monalign import` of a project file, between two installations."""

import os
import subprocess
import sys

import pytest

from tests.support.people import rows_of, unzipped

GOLD = "text_a\ttext_b\tlabel\nRain fell.\tIt rained.\tsimilar\nRain fell.\tA vote was held.\tnot\n"


@pytest.mark.system
def test_a_project_goes_from_one_data_folder_to_another(tmp_path):
    def monalign(folder, *words, status=0):
        command = [sys.executable, "-m", "monalign", *map(str, words), "--data-dir", tmp_path / folder]
        done = subprocess.run(
            command, capture_output=True, check=False, env=os.environ | {"DATABASE_URL": ""}
        )
        assert done.returncode == status, done.stderr
        return done

    gold, file = tmp_path / "gold.tsv", tmp_path / "rain.monalign"
    gold.write_text(GOLD)
    monalign("old", "import", "gold", gold, "--project", "Rain", "--create")
    monalign("old", "export", "-o", file)
    assert b"Imported Rain (project 1): pairs 2." in monalign("new", "import", file).stdout
    archive = monalign("new", "export", "--project", "Rain").stdout
    assert archive == monalign("old", "export").stdout
    assert sorted(row["outcome"] for row in rows_of(unzipped(archive)["judged.tsv"])) == ["not", "similar"]
    kept = file.read_bytes()
    refused = monalign("old", "export", "--format", "groups", "-o", file, status=1)
    assert refused.stderr.startswith(b"monalign: Groups need documents on two sides")
    assert file.read_bytes() == kept

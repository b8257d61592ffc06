import os
import subprocess
import sys

import numpy as np
import pytest

from aligner import embeddings
from aligner.candidates import Criteria, rank_topic
from aligner.embeddings import DEFAULT_MODEL, Embedder, FolderCache
from aligner.pool import build_pool
from common.errors import InputError
from tests.aligner.corpus import make_topic

TEXTS = ["The car crashed.", "She likes tomato soup with fresh bread.", "An automobile had an accident.", ""]


def test_a_paraphrase_with_no_shared_word_ranks_first(model_folder, tmp_path):
    embedder, topic = Embedder(FolderCache(tmp_path), model_folder), make_topic(TEXTS)
    best = rank_topic(topic, Criteria("semantic", top=1), embedder=embedder)
    assert (best.a[0], best.b[0]) == (0, 2)
    pool = build_pool(topic, embeddings=embedder.embed(TEXTS))
    assert pool.weighted_sum({"semantic": 1}).max() == pytest.approx(best.score[0], abs=1e-3)


def test_padding_does_not_change_a_vector_and_long_texts_are_cut(model_folder, tmp_path):
    alone = Embedder(FolderCache(tmp_path / "one"), model_folder).embed(TEXTS[:1])
    together = Embedder(FolderCache(tmp_path / "all"), model_folder).embed([*TEXTS, "storm " * 5000])
    assert together[0] == pytest.approx(alone[0], abs=1e-5)
    assert np.linalg.norm(together, axis=1) == pytest.approx(1)


def test_cached_texts_need_no_model(model_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("MONALIGN_SEMANTIC_MODEL", model_folder)
    first = Embedder(FolderCache(tmp_path)).embed(TEXTS)
    monkeypatch.setattr(embeddings, "_LIBRARIES", ["not_installed"])
    assert np.array_equal(Embedder(FolderCache(tmp_path)).embed(TEXTS[::-1]), first[::-1])
    with pytest.raises(InputError):
        Embedder(FolderCache(tmp_path), "another/model").embed(TEXTS)


def test_without_the_extra_the_message_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setattr(embeddings, "_LIBRARIES", ["not_installed"])
    with pytest.raises(InputError, match=r"pip install .*\[semantic\]"):
        Embedder(FolderCache(tmp_path), DEFAULT_MODEL).embed(TEXTS)


@pytest.mark.usefixtures("model_folder")
def test_without_a_network_the_message_names_the_setting(tmp_path):
    code = "import sys, aligner.embeddings as e; e.Embedder(e.FolderCache(e.Path(sys.argv[1]))).embed(['x'])"
    offline = os.environ | {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_CACHE": str(tmp_path),
        "MONALIGN_SEMANTIC_MODEL": "",
    }
    run = subprocess.run([sys.executable, "-c", code, tmp_path], env=offline, capture_output=True, text=True)
    assert "InputError" in run.stderr.splitlines()[-1] and "set MONALIGN_SEMANTIC_MODEL" in run.stderr


@pytest.mark.usefixtures("model_folder")
@pytest.mark.parametrize(
    ("files", "cause"), [([], "needs tokenizer.json"), (["tokenizer.json", "model.onnx"], "can't be loaded")]
)
def test_a_folder_that_is_no_model_is_refused(files, cause, tmp_path):
    for name in files:
        (tmp_path / name).write_text("nonsense")
    with pytest.raises(InputError, match=cause):
        Embedder(FolderCache(tmp_path / "cache"), str(tmp_path)).embed(TEXTS)

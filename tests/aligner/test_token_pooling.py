import json

import numpy as np
import pytest

from aligner.token_pooling import CONFIG, pooled, pooling_modes
from common.errors import InputError

TOKENS = np.array([[1.0, 8], [3, 0], [5, -2], [7, 2]])


def modes_of(folder, config):
    (folder / CONFIG).parent.mkdir()
    (folder / CONFIG).write_text(json.dumps(config))
    return pooling_modes(folder)


@pytest.mark.parametrize(
    ("config", "vector"),
    [
        ({}, [4, 2]),
        ({"pooling_mode": "cls"}, [1, 8]),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, [1, 8]),
        ({"pooling_mode_max_tokens": True, "pooling_mode_mean_tokens": True}, [7, 8, 4, 2]),
        ({"pooling_mode": ["lasttoken", "mean_sqrt_len_tokens"]}, [7, 2, 8, 4]),
        ({"pooling_mode": "weightedmean"}, [5, 1]),
    ],
)
def test_tokens_are_pooled_as_the_model_asks(config, vector, tmp_path):
    modes = modes_of(tmp_path, config)
    assert pooled(TOKENS, modes) == pytest.approx(vector)
    assert pooled(TOKENS[:0], modes).tolist() == [0] * len(vector)


@pytest.mark.parametrize(
    ("config", "cause"), [({"pooling_mode": "median"}, "median"), ([1], "not a pooling")]
)
def test_an_unknown_pooling_is_refused(config, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        modes_of(tmp_path, config)

"""Random sequences of every operation, checked against a small reference model."""

import os

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis.stateful import run_state_machine_as_test

from tests.model.machine import Judging

_FIRST, _dash, _LAST = os.environ.get("MODEL_TEST_SEEDS", "1-8").partition("-")
SEEDS = range(int(_FIRST), int(_LAST or _FIRST) + 1)
PHASES = [Phase.generate, Phase.shrink] if os.environ.get("MODEL_TEST_SHRINK") else [Phase.generate]


# The six rules are checked after every step. All the screens and exports cost thirty times as much, so
# most sequences look at them at every tenth.
@pytest.mark.system
@pytest.mark.parametrize(("steps", "screens_every", "seeds"), [(30, 10, SEEDS), (10, 1, SEEDS[::10])])
def test_the_product_and_the_model_agree(site, steps, screens_every, seeds):
    # A seed for each sequence: within one run, Hypothesis's next few examples resemble its first.
    one_sequence = settings(
        max_examples=1,
        stateful_step_count=steps,
        phases=PHASES,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    for number in seeds:
        print(f"MODEL_TEST_SEEDS={number}")
        run_state_machine_as_test(seed(number)(lambda: Judging(site, screens_every)), settings=one_sequence)

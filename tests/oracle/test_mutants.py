"""Damaged conformance models, with ONNX Runtime and onnx.checker as the judges.

`python -m tests.oracle` tries more seeds, and saves the models that fail.
"""

import pytest

from oracle.fused import fused_cases
from oracle.optimized import optimized_cases
from oracle.outcomes import Outcome
from oracle.samples import sample_cases
from oracle.trials import FOR_TARGET, Score, ask_references, mutants_of, runnable_conformance_cases, try_cases

SEEDS = range(6)


@pytest.fixture(scope="module")
def score(binary):
    total = Score()
    for seed in SEEDS:
        total.add(try_cases(binary, mutants_of(runnable_conformance_cases(), seed)))
    return total


def test_no_error_on_a_mutant_that_runs(score):
    assert score.outcomes[Outcome.RUNS] > 300
    assert not score.disagreements["false-errors"], score.describe("false-errors")


def test_no_error_on_a_mutant_of_the_rarer_operators_that_runs(binary):
    samples = Score()
    samples.add(try_cases(binary, [mutant for seed in range(10) for mutant in mutants_of(sample_cases(), seed)]))
    assert samples.outcomes[Outcome.RUNS] > 100
    for kind in ("false-errors", "crashes"):
        assert not samples.disagreements[kind], samples.describe(kind)


@pytest.fixture(scope="module")
def fused(binary):
    """The scores of ONNX Runtime's own operators, without a target and with it."""
    cases = fused_cases() + optimized_cases()
    for trial in try_cases(binary, cases, options=FOR_TARGET):
        assert (trial.runtime.ok, trial.errors) == (True, []), trial.describe()
    mutants = [mutant for seed in range(25) for mutant in mutants_of(cases, seed)]
    verdicts, scores = ask_references(mutants), (Score(), Score())
    for total, options in zip(scores, [(), FOR_TARGET], strict=True):
        total.add(try_cases(binary, mutants, verdicts, options))
    return scores


def test_no_error_on_a_fused_mutant_that_runs(fused):
    for total in fused:
        assert total.outcomes[Outcome.RUNS] > 500
        for kind in ("false-errors", "crashes"):
            assert not total.disagreements[kind], total.describe(kind)


def test_nearly_all_refused_fused_mutants_get_an_error(fused):
    alone, for_target = fused
    assert alone.outcomes[Outcome.INVALID] > 1000
    assert alone.caught >= 0.97, alone.describe("misses")
    assert for_target.caught_of_all >= 0.97, for_target.describe("misses") + for_target.describe("other-misses")


def test_every_analysis_finishes(score):
    assert not score.disagreements["crashes"], score.describe("crashes")


def test_whatever_the_checker_rejects_gets_a_finding(score):
    assert not score.disagreements["checker-misses"], score.describe("checker-misses")


def test_nearly_all_invalid_mutants_get_an_error(score, capsys):
    with capsys.disabled():
        print(f"\n{score}")
    assert score.outcomes[Outcome.INVALID] > 1000
    assert score.caught >= 0.97, score.describe("misses")

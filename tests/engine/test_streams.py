import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from simkit.engine.streams import Streams, Trials
from tests.support import STANDARD_ERRORS

SIZE = 400_000
# A fair die fails one such test in 100,000.
UNLIKELY = 1e-5


def streams(seed=1, step=0, numbers=None):
    return Streams(seed, Trials(np.arange(SIZE) if numbers is None else np.array(numbers, np.int64)), step)


def faces(source, name="roll", sides=20, row=0):
    return source.die(name, sides, [row], np.int64)[0]


def test_with_no_key_the_lanes_are_splitmix64s_published_outputs(monkeypatch):
    monkeypatch.setattr(Streams, "_keys", lambda *_: np.zeros((1, 1), np.uint64))
    lanes = faces(streams(numbers=range(4, 16)), sides=2**16) - 1
    published = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert lanes.astype(np.uint16).view(np.uint64).tolist() == published


def test_the_stream_is_pinned():
    assert faces(streams(numbers=range(8))).tolist() == [10, 4, 2, 5, 15, 15, 9, 5]


@pytest.mark.parametrize("sides", [2, 6, 20, 100, 10_000])
def test_dice_are_uniform(sides):
    # Without rejection, a d10000 would show some faces a sixth more often than others.
    assert chisquare(np.bincount(faces(streams(), sides=sides), minlength=sides + 1)[1:]).pvalue > UNLIKELY


@pytest.mark.parametrize(
    "other",
    [
        lambda: faces(streams(seed=2)),
        lambda: faces(streams(step=1)),
        lambda: faces(streams(), name="other"),
        lambda: faces(streams(), row=1),
        *(lambda lag=lag: np.roll(faces(streams()), lag) for lag in (1, 2, 4, 8)),
    ],
)
def test_streams_and_neighboring_trials_are_independent(other):
    assert chisquare(np.bincount((faces(streams()) - 1) * 20 + other() - 1, minlength=400)).pvalue > UNLIKELY


def test_no_two_of_many_keys_give_related_dice_in_any_lane():
    """A key passes through one round of mixing. With none, this fails."""
    rolled = streams(numbers=range(2**15)).die("roll", 16, range(60), np.int16).reshape(60, -1, 4) - 1
    pairs = (16 * rolled[one] + rolled[other] for one in range(60) for other in range(one))
    tables = np.array([np.bincount(lane, minlength=256) for pair in pairs for lane in pair.T])
    assert chisquare(tables, axis=1).pvalue.min() > UNLIKELY / len(tables)


@given(st.sets(st.integers(0, 300), max_size=200).map(sorted), st.sampled_from([6, 20, 10_000]))
def test_a_trial_rolls_the_same_whoever_else_is_playing(numbers, sides):
    everyone = streams(numbers=range(301)).die("roll", sides, range(3), np.int64)
    np.testing.assert_array_equal(
        streams(numbers=numbers).die("roll", sides, [2, 0], np.int64), everyone[[2, 0]][:, numbers]
    )


def test_a_larger_die_keeps_in_step():
    assert np.corrcoef(faces(streams(), sides=6), faces(streams(), sides=8))[0, 1] > 0.95


@pytest.mark.parametrize("probability", [0, 1e-5, 1 / 6, 0.5, 1])
def test_chances(probability):
    happened = streams().chance("luck", probability, range(20))
    stderr = (probability * (1 - probability) / happened.size) ** 0.5
    assert abs(happened.mean() - probability) <= STANDARD_ERRORS * stderr

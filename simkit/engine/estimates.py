"""What a tally says about the true mean, and how sure that is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from statistics import NormalDist, stdev

from simkit.engine.tally import Tally

CONFIDENCE = 0.95
# From here on, one term of the series for Student's t is exact to five digits, and spares importing scipy.
_MANY_TRIALS = 500


@dataclass(frozen=True)
class Estimate:
    """A mean with its interval. Whatever too few trials leave undefined is None."""

    mean: float | None = None
    stderr: float | None = None
    low: float | None = None
    high: float | None = None
    sd: float | None = None

    @property
    def margin(self) -> float | None:
        """How far the interval reaches on its longer side."""
        if self.mean is None or self.low is None or self.high is None:
            return None
        return max(self.mean - self.low, self.high - self.mean)

    @property
    def excludes_zero(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)


def estimate(tally: Tally, confidence: float = CONFIDENCE) -> Estimate:
    """Wilson's interval for a yes/no outcome, and otherwise Student's, leaning the way that the values are skewed."""
    size = tally.size
    if not size:
        return Estimate()
    _, first, second, third = (Fraction(total) / size for total in tally.moments.sums)
    mean, variance = float(first), max(second - first**2, Fraction(0))
    sd = _square_root(variance * size / (size - 1)) if size > 1 else None
    stderr = None if sd is None else sd / math.sqrt(size)
    if tally.yes_no:
        return Estimate(mean, stderr, *wilson(mean, size, confidence), sd)
    if stderr is None:
        return Estimate(mean)
    # As in Wilson's interval, the variance is let grow with the mean. A rare count, such as deaths, needs that.
    variance_slope = float((third - 3 * first * second + 2 * first**3) / variance) if variance else 0.0
    lean = _normal_quantile(confidence) ** 2 * variance_slope / (2 * size)
    reach = math.hypot(_student_quantile(confidence, size - 1) * stderr, lean)
    return Estimate(mean, stderr, mean + lean - reach, mean + lean + reach, sd)


def estimate_difference(differences: Tally, of_yes_no: bool, confidence: float = CONFIDENCE) -> Estimate:
    """The mean of paired differences. Two chances that never differed may still differ by a little."""
    found = estimate(differences, confidence)
    if of_yes_no and set(differences.counts) == {0}:
        return widened(found, differences.size, confidence)
    if found.mean is None or found.stderr is None or found.low is None or found.high is None:
        return found
    # A few differences that all point one way may do so by luck, so the interval leans out, but never in.
    reach = _student_quantile(confidence, differences.size - 1) * found.stderr
    return replace(found, low=min(found.low, found.mean - reach), high=max(found.high, found.mean + reach))


def widened(found: Estimate, size: int, confidence: float = CONFIDENCE) -> Estimate:
    """For a value that never varied: allows for trials, too rare to have been seen, in which it is off by one."""
    assert found.mean is not None
    unseen = wilson(0, size, confidence)[1]
    return replace(found, low=found.mean - unseen, high=found.mean + unseen)


def estimate_quantile(tally: Tally, share: float, confidence: float = CONFIDENCE) -> Estimate:
    """Bounded by two of the sorted values. A side that would lie beyond all the trials is None."""
    if not tally.size:
        return Estimate()
    middle = share * tally.size
    reach = _normal_quantile(confidence) * math.sqrt(middle * (1 - share)) + 0.5
    ranks = math.floor(middle - reach) + 1, math.ceil(middle + reach)
    low, high = (tally.quantile((rank - 0.5) / tally.size) if 1 <= rank <= tally.size else None for rank in ranks)
    # A binned value has lost its last bits.
    slack = 2.0 ** (1 - tally.bits) if tally.binned else 0
    return Estimate(tally.quantile(share), None, low and low - abs(low) * slack, high and high + abs(high) * slack)


def estimate_from_replicates(value: float, replicates: Sequence[float]) -> Estimate:
    """A value from all the data, with the error that independent parts of the data show."""
    stderr = stdev(replicates) / math.sqrt(len(replicates))
    reach = _student_quantile(CONFIDENCE, len(replicates) - 1) * stderr
    return Estimate(value, stderr, value - reach, value + reach)


def scaled(found: Estimate, factor: float) -> Estimate:
    ends = (found.low, found.high) if factor > 0 else (found.high, found.low)
    mean, low, high = (None if value is None else value * factor for value in (found.mean, *ends))
    return Estimate(mean, found.stderr and found.stderr * abs(factor), low, high)


def shared_among(looks: int, confidence: float = CONFIDENCE) -> float:
    """The confidence that each of several intervals needs for all to hold at once (Bonferroni's correction)."""
    return 1 - (1 - confidence) / max(looks, 1)


def wilson(share: float, size: int, confidence: float = CONFIDENCE) -> tuple[float, float]:
    weight = _normal_quantile(confidence) ** 2 / size
    middle = (share + weight / 2) / (1 + weight)
    reach = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return 0.0 if share == 0 else middle - reach, 1.0 if share == 1 else middle + reach


def _square_root(value: Fraction) -> float:
    # A variance can be too large for a float when its root is not.
    return float((Decimal(value.numerator) / value.denominator).sqrt())


def _normal_quantile(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def _student_quantile(confidence: float, freedom: int) -> float:
    if freedom >= _MANY_TRIALS:
        normal = _normal_quantile(confidence)
        return normal + (normal**3 + normal) / (4 * freedom)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + confidence) / 2))

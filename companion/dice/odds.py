"""A roll's odds, drawn for the terminal or told in a sentence."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, product

from companion.dice.exact import Chances, can_explode, exact_chances
from companion.dice.rolling import ACTION_VERDICTS, VERDICTS, random_source, roll, verdict
from companion.dice.tree import Dice, Expression, walk
from companion.dice.wording import reading, said
from companion.text import listed

_MOST_SAMPLES = 20_000
_MOST_SAMPLED_PARTS = 400_000  # dice and other parts, over all the samples
_MOST_ROWS = 40
_BAR_WIDTH = 40
_RARE = 0.0005  # A tail with less than this shares one row.


@dataclass(frozen=True)
class Odds:
    chances: Chances  # in order of total
    samples: int = 0  # none when the chances are exact

    @property
    def mean(self) -> float:
        return sum(total * chance for total, chance in self.chances.items())

    def quantile(self, share: float) -> int:
        """The lowest total that is not passed in this share of rolls."""
        reached = zip(self.chances, accumulate(self.chances.values()), strict=True)
        return next(total for total, so_far in reached if so_far >= share - 1e-9)

    def between(self, low: int, high: int) -> float:
        return sum(chance for total, chance in self.chances.items() if low <= total <= high)


def odds(expression: Expression) -> Odds:
    if chances := exact_chances(expression):
        return Odds(chances)
    source = random_source(seed=0)  # The same question gets the same answer.
    size, spent = len(list(walk(expression.root))), 0
    seen: list[int] = []
    while len(seen) < _MOST_SAMPLES and spent < _MOST_SAMPLED_PARTS:
        rolled = roll(expression, source)
        seen.append(rolled.total)
        spent += size + len(rolled.faces)
    counts = sorted(Counter(seen).items())
    return Odds({total: count / len(seen) for total, count in counts}, len(seen))


def _verdict_chances(expression: Expression, found: Odds) -> dict[str, float]:
    """From the worst verdict to the best."""
    against = expression.against
    names: tuple[str, ...] = VERDICTS
    challenges: list[tuple[int, ...]] = [()]
    if isinstance(against, Dice):
        names, challenges = ACTION_VERDICTS, list(product(against.die.faces, repeat=against.count))
    chances = dict.fromkeys(names, 0.0)
    for (total, chance), challenge in product(found.chances.items(), challenges):
        chances[verdict(expression, total, challenge)] += chance / len(challenges)
    return chances


def summary(expression: Expression) -> str:
    """'2d6 averages 7, and runs from 2 to 12. It gives 5 to 9 in 67 rolls out of 100.'"""
    found, name = odds(expression), reading(expression)
    if expression.against:
        best_first = reversed(_verdict_chances(expression, found).items())
        shares = listed(f"{verdict} {round(100 * chance)}" for verdict, chance in best_first)
        return f"{name}. In 100 rolls{', roughly' if found.samples else ''}: {shares}."
    lowest, highest = min(found.chances), max(found.chances)
    mean = f"{'minus ' if round(found.mean, 1) < 0 else ''}{_decimal(abs(found.mean), 1)}"
    if found.samples:
        opening = f"{name} averages about {mean}, going by {found.samples:,} trial rolls."
    elif lowest == highest:
        return f"{name} always gives {said(lowest)}."
    elif can_explode(expression):
        opening = f"{name} averages {mean}."
    else:
        opening = f"{name} averages {mean}, and runs from {_span(lowest, highest)}."
    low, high = found.quantile(0.25), found.quantile(0.75)
    share = round(100 * found.between(low, high))
    return f"{opening} It gives {_span(low, high)} in {share} rolls out of 100."


def chart(expression: Expression) -> str:
    found = odds(expression)
    if expression.against:
        heading, rows = "Result", _verdict_chances(expression, found)
    else:
        heading, rows = "Total", _rows(found, endless=can_explode(expression))
    method = f"estimated from {found.samples:,} sample rolls" if found.samples else "exact"
    width = max(len(heading), *map(len, rows))
    lines = [
        f"{reading(expression)}: mean {_decimal(found.mean, 2)} ({method})",
        f"{heading:>{width}}   Chance  At least",
    ]
    at_least = reversed(list(accumulate(reversed(rows.values()))))
    for (label, chance), above in zip(rows.items(), at_least, strict=True):
        bar = "#" * round(_BAR_WIDTH * chance / max(rows.values()))
        lines.append(
            f"{label:>{width}}  {_percent(chance):>7}  {_percent(above):>8}  {bar}".rstrip()
        )
    return "\n".join(lines)


def _rows(found: Odds, endless: bool) -> dict[str, float]:
    """Each row's label and chance: a row for each total if they fit, and otherwise bins."""
    chances = found.chances
    if len(chances) <= _MOST_ROWS and not endless:
        return {str(total): chance for total, chance in chances.items()}
    lowest, highest = min(chances), max(chances)
    low, high = found.quantile(_RARE), found.quantile(1 - _RARE)
    step = _bin_width(high - low + 1)
    low -= (low - 1) % step  # 1 to 5, 6 to 10, as on a table
    spans = [(start, start + step - 1) for start in range(low, high + 1, step)]
    bins: dict[int, float] = dict.fromkeys(range(-1, len(spans) + 1), 0.0)
    for total, chance in chances.items():
        bins[max(-1, min((total - low) // step, len(spans)))] += chance
    labels = [
        f"{low - 1} or less",
        *(_span(max(start, lowest), min(end, highest)) for start, end in spans),
        f"{spans[-1][1] + 1} or more",
    ]
    pairs = zip(labels, bins.values(), strict=True)
    return {label.replace("minus ", "-"): chance for label, chance in pairs if chance}


def _bin_width(span: int) -> int:
    widths = (digit * 10**power for power in range(len(str(span))) for digit in (1, 2, 5))
    return int(next(width for width in widths if span <= width * _MOST_ROWS))


def _span(low: int, high: int) -> str:
    return said(low) if low == high else f"{said(low)} to {said(high)}"


def _decimal(value: float, places: int) -> str:
    return f"{value:z.{places}f}".rstrip("0").removesuffix(".")


def _percent(chance: float) -> str:
    return "<0.01%" if chance < 0.00005 else f"{chance:.2%}"

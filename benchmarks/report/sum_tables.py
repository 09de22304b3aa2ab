"""The tables of sums by key. A scenario there is its work, a comma, its keys and their law."""

import re
from collections.abc import Callable, Iterable

from results import Comparison, ReportError, Results
from tables import BILLION, halves, number, ratio, table

Label = Callable[[Comparison], str]


def work(c: Comparison) -> str:
    return halves(c.scenario, ", ")[0]


def law(c: Comparison) -> str:
    return halves(halves(c.scenario, ", ")[1], " ")[1]


def size(c: Comparison) -> str:
    text = halves(halves(c.scenario, ", ")[1], " ")[0]
    if not text.isdecimal():
        raise ReportError(f"the scenario {c.scenario!r} should have a number of keys")
    count = int(text)
    if count > 16384 and count & (count - 1) == 0:
        return f"2^{count.bit_length() - 1}"
    return f"{count:,}" if count > 9999 else text


def keys(c: Comparison) -> str:
    return size(c) if law(c) == "uniform" else f"{size(c)}, {law(c)}"


def call(c: Comparison) -> str:
    return re.sub(r"\w+[a-z][A-Z]\w+|Accumulator", r"`\g<0>`", c.subject)


def rate(c: Comparison) -> str:
    return f"{number(c.rate / BILLION)} ({ratio(c)})"


def chosen(results: Results, works: str, atomics: bool = True) -> list[Comparison]:
    """Those whose work matches the pattern `works`, and whose peer is or is not atomicAdd."""
    return [
        c
        for c in results.sums.comparisons
        if re.fullmatch(works, work(c)) and c.peer.startswith("atomicAdd") == atomics
    ]


def grid(corner: str, entries: Iterable[tuple[str, str, str]]) -> str:
    """Each entry is a row, a column and the cell there."""
    cells: dict[str, dict[str, str]] = {}
    for row, column, cell in entries:
        cells.setdefault(row, {})[column] = cell
    columns = list(dict.fromkeys(column for row in cells.values() for column in row))
    rows = ([name, *(row.get(column, "") for column in columns)] for name, row in cells.items())
    return table([corner, *(f">{column}" for column in columns)], rows)


def rates(corner: str, comparisons: list[Comparison], row: Label, column: Label) -> str:
    return grid(corner, ((row(c), column(c), rate(c)) for c in comparisons))


def one_float(results: Results) -> str:
    found = chosen(results, "float")
    peers = [("`atomicAdd`", keys(c), number(c.peer_rate / BILLION)) for c in found]
    return grid("Keys:", [*peers, *((call(c), keys(c), rate(c)) for c in found)])


def extremes(comparisons: list[Comparison], row: Label, where: Label = keys) -> str:
    """The least and the greatest ratio of each row, and the keys that have them."""
    rows = []
    for name in dict.fromkeys(map(row, comparisons)):
        rising = sorted((c for c in comparisons if row(c) == name), key=lambda c: c.ratio)
        rows.append([name, *(f"{ratio(c)} ({where(c)})" for c in (rising[0], rising[-1]))])
    return table(["Work", ">Least", ">Greatest"], rows)


def sweep(results: Results) -> str:
    # `places` fixes the order of rows and columns. A cell's least ratio comes last, and so stays.
    found = chosen(results, "sweep")
    places = [(law(c), call(c), "") for c in found]
    falling = sorted(found, key=lambda c: -c.ratio)
    return grid("Keys", [*places, *((law(c), call(c), f"{ratio(c)} ({size(c)})") for c in falling)])


def small(results: Results) -> str:
    return grid("Keys:", ((work(c), keys(c), ratio(c)) for c in chosen(results, r"\d+ items.*")))


def exact_row(c: Comparison) -> str:
    return call(c) if work(c) == "16 binades" else f"{call(c)}, {work(c)}"


SUM_TABLES: dict[str, Callable[[Results], str]] = {
    "sums-float": one_float,
    "sums-expert": lambda results: rates(
        "Keys:", chosen(results, "float|count", atomics=False), work, keys
    ),
    "sums-sweep": sweep,
    "sums-small": small,
    "sums-wide": lambda results: rates("Keys", chosen(results, r"\d+ floats"), keys, work),
    "sums-rows": lambda results: rates("Keys", chosen(results, ".*rows of .*"), keys, work),
    "sums-exact": lambda results: rates(
        "Keys:", chosen(results, r"\d+ binades|doubles"), exact_row, keys
    ),
    "sums-pytorch": lambda results: rates(
        "Keys", results.index_add.comparisons, keys, lambda c: f"{work(c)}, {c.subject}"
    ),
    "sums-functor": lambda results: extremes(chosen(results, "functor on .*"), work),
}

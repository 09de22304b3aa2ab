"""The tables of the docs, as Markdown."""

from collections.abc import Callable, Iterable
from functools import partial

from results import Comparison, ReportError, Results

Row = list[str]

BILLION = 1e9
MILLION = 1e6
BESIDE_PEER = [">Votive", "Best peer", ">Ratio"]

# The loads of anywhere_atomics, by their names there.
UNIFORM = {"1 key": "1", "64 keys": "64", "4096 keys": "4096", "1048576 keys": "2^20"}
ZIPF = {"64 Zipf keys": "64", "4096 Zipf keys": "4096", "1048576 Zipf keys": "2^20"}
LOADS = UNIFORM | {load: f"{keys}, Zipf" for load, keys in ZIPF.items()}


def number(value: float) -> str:
    """Three digits, or more to be whole."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def mark(c: Comparison) -> str:
    return "†" if c.unsteady else ""


def ratio(c: Comparison, unit: str = "") -> str:
    text = f"{c.ratio:.2f}" if 0.1 <= c.ratio < 1 else number(c.ratio)
    return text + unit + mark(c)


def duration(rate: float) -> str:
    if rate < 1e3:
        return f"{number(1 / rate)} s"
    return f"{number(1e6 / rate)} µs" if rate < 1e6 else f"{number(1e9 / rate)} ns"


def table(header: Row, rows: Iterable[Row]) -> str:
    """A heading that starts with > is aligned to the right."""
    lines = ["| " + " | ".join(row) + " |" for row in [[h.lstrip(">") for h in header], *rows]]
    rule = "|" + "".join("--:|" if h.startswith(">") else "---|" for h in header)
    return "\n".join([lines[0], rule, *lines[1:]])


def halves(scenario: str, separator: str) -> tuple[str, str]:
    before, found, after = scenario.partition(separator)
    if not found:
        raise ReportError(f"the scenario {scenario!r} should have two parts around {separator!r}")
    return before, after


def beside_peer(c: Comparison, unit: float = BILLION) -> Row:
    return [number(c.rate / unit), c.peer, ratio(c)]


def block_full(results: Results) -> str:
    found = [c for c in results.block.comparisons if c.scenario.startswith("8x256/")]
    order = list(dict.fromkeys(c.scenario for c in found))
    rows = [
        [c.scenario.removeprefix("8x256/"), f"`{c.subject}`", *beside_peer(c)]
        for c in sorted(found, key=lambda c: order.index(c.scenario))
    ]
    return table(["Data", "Call", *BESIDE_PEER], rows)


def block_settings(results: Results) -> str:
    def kind(c: Comparison) -> str:
        return {"atomicAdd": "`atomicAdd`", "BlockReduce": "CUB"}.get(c.peer.split(",")[0], "lock")

    settings = ["1x256", "2x1024", "skewed", "sparse"]
    cells: dict[tuple[str, str, str], Row] = {}
    for c in results.block.comparisons:
        setting, data = halves(c.scenario, "/")
        if setting in settings:
            row = cells.setdefault((f"`{c.subject}`", data, kind(c)), [""] * len(settings))
            row[settings.index(setting)] = ratio(c)
    header = ["Call", "Data", "Against", *(f">`{setting}`" for setting in settings)]
    return table(header, ([*key, *row] for key, row in cells.items()))


def keyed(results: Results, columns: dict[str, tuple[str, str]], unit: float) -> str:
    """A row for each load. A column is a work and a call, beside its peer and hardware atomics."""

    def cell(scenario: str, call: str) -> str:
        first = results.anywhere.find(scenario, call)
        hardware = results.anywhere.matching(scenario, call, "hardware")
        ratios = dict.fromkeys([first, *hardware])
        return f"{number(first.rate / unit)} ({'; '.join(map(ratio, ratios))})"

    rows = [
        [keys, *(cell(f"{work}, {load}", call) for work, call in columns.values())]
        for load, keys in LOADS.items()
    ]
    return table(["Keys", *(f">{heading}" for heading in columns)], rows)


def collections(results: Results) -> str:
    rows = [
        [c.scenario.replace("/", ", "), f"`{c.subject}`", *beside_peer(c)]
        for c in results.collections.comparisons
    ]
    return table(["Work", "Calls", *BESIDE_PEER], rows)


def stencils(results: Results) -> str:
    def peer(work: str, name: str) -> str:
        return "".join(ratio(c) for c in results.stencils.matching(work, name))

    rows = [
        [c.scenario, ratio(c), *(peer(c.scenario, p) for p in ["direct loads", "textbook tile"])]
        for c in results.stencils.comparisons
        if c.peer == "copy" and c.target is not None and ": " not in c.scenario
    ]
    return table(["Work", ">`stencil`", ">Direct loads", ">Textbook tile"], rows)


def planner(results: Results) -> str:
    found = [c for c in results.stencils.comparisons if c.peer.startswith("tile ")]
    if not found:
        raise ReportError(f"{results.stencils.path} lacks other tiles; run it without a filter")
    least = min(found, key=lambda c: c.ratio)
    return f"The planner's tile has at least {ratio(least)} of the speed of the best other tile."


def times(comparisons: Iterable[Comparison]) -> str:
    rows = [[c.scenario, c.subject, duration(c.rate), c.peer, ratio(c)] for c in comparisons]
    return table(["Work", "With", ">Time", "Against", ">Ratio"], rows)


def is_copy(c: Comparison) -> bool:
    return c.subject.startswith("copyFrom")


def copies(results: Results) -> str:
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for c in filter(is_copy, results.host.comparisons):
        route, memory = halves(c.scenario, ", ")
        direction, size = halves(route, " ")
        cells.setdefault((f"{direction}, {memory}", c.peer), {})[size] = ratio(c)
    sizes = list(dict.fromkeys(size for row in cells.values() for size in row))
    rows = ([*key, *(row.get(size, "") for size in sizes)] for key, row in cells.items())
    return table(["Copy", "Against", *(f">{size}" for size in sizes)], rows)


TABLES: dict[str, Callable[[Results], str]] = {
    "machine": lambda results: f"Measured on one {results.machine}.",
    "block-full": block_full,
    "block-settings": block_settings,
    "combine": partial(
        keyed,
        columns={
            "16 bytes": ("host, 16 bytes", "combineByKey"),
            "32 bytes": ("host, 32 bytes", "combineByKey"),
            "16 bytes, `deterministic`": ("host, 16 bytes", "deterministic"),
            "32 bytes, `deterministic`": ("host, 32 bytes", "deterministic"),
        },
        unit=BILLION,
    ),
    "in-kernel": partial(
        keyed,
        columns={
            "`Accumulator`, 16 bytes": ("kernel, 16 bytes", "Accumulator::add"),
            "`Accumulator`, 32 bytes": ("kernel, 32 bytes", "Accumulator::add"),
            "`AtomicRef`, 16 bytes": ("kernel, 16 bytes", "AtomicRef::update"),
            "`Mutex`, 32 bytes": ("kernel, 32 bytes", "Mutex::critical"),
        },
        unit=MILLION,
    ),
    "collections": collections,
    "stencils": stencils,
    "planner": planner,
    "host-calls": lambda results: times(c for c in results.host.comparisons if not is_copy(c)),
    "copies": copies,
    "compile-time": lambda results: times(results.compile.comparisons),
}

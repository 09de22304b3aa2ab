"""The tables of the docs, as Markdown."""

from collections.abc import Callable, Iterable
from functools import partial

from results import Comparison, ReportError, Results

Row = list[str]

BILLION = 1e9
MILLION = 1e6
BESIDE_PEER = [">Votive", "Best peer", ">Its rate", ">Ratio", ">Target"]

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
    if c.target is not None and text == f"{c.target:.2f}":
        text = f"{c.ratio:.3f}"
    return (f"**{text}**" if c.missed else text) + unit + mark(c)


def target(c: Comparison) -> str:
    return "" if c.target is None else f"{c.target:.3g}"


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
    return [number(c.rate / unit), c.peer, number(c.peer_rate / unit), ratio(c), target(c)]


def with_ratio(c: Comparison, unit: float = BILLION) -> str:
    return f"{number(c.rate / unit)} ({ratio(c)})"


def block_full(results: Results, targets: bool) -> str:
    columns = None if targets else -1
    rows = [
        [f"`{c.subject}`", c.scenario.removeprefix("8x256/"), *beside_peer(c)][:columns]
        for c in results.block.comparisons
        if c.scenario.startswith("8x256/") and (c.target is not None) == targets
    ]
    return table(["Call", "Data", *BESIDE_PEER][:columns], rows)


def block_settings(results: Results) -> str:
    def kind(c: Comparison) -> str:
        return {"atomicAdd": "`atomicAdd`", "BlockReduce": "CUB"}.get(c.peer.split(",")[0], "lock")

    settings = ["1x256", "2x1024", "skewed", "sparse"]
    cells: dict[tuple[str, str, str], Row] = {}
    for c in results.block.comparisons:
        setting, data = halves(c.scenario, "/")
        if setting in settings:
            row = cells.setdefault((f"`{c.subject}`", data, kind(c)), [""] * len(settings))
            row[settings.index(setting)] = with_ratio(c)
    header = ["Call", "Data", "Against", *(f">`{setting}`" for setting in settings)]
    return table(header, ([*key, *row] for key, row in cells.items()))


# A column of a table with a row for each load: its heading, and the cell for a load.
Columns = dict[str, Callable[[Results, str], str]]


def rate_of(work: str, call: str, unit: float, peer: str = "") -> Callable[[Results, str], str]:
    return lambda results, load: with_ratio(
        results.anywhere.find(f"{work}, {load}", call, peer), unit
    )


def hardware(work: str, call: str, unit: float) -> Callable[[Results, str], str]:
    """The rate of an atomic for each field."""
    return lambda results, load: number(
        results.anywhere.find(f"{work}, {load}", call, "hardware").peer_rate / unit
    )


def keyed(results: Results, work: str, subject: str, unit: float, more: Columns) -> str:
    rows = [
        [keys, *beside_peer(results.anywhere.find(f"{work}, {load}", subject), unit)]
        + [cell(results, load) for cell in more.values()]
        for load, keys in LOADS.items()
    ]
    return table(["Keys", *BESIDE_PEER, *(f">{heading}" for heading in more)], rows)


def keyed_ratios(results: Results, columns: Columns) -> str:
    rows = [
        [keys, *(cell(results, load) for cell in columns.values())] for load, keys in LOADS.items()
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
        [c.scenario, ratio(c), target(c)]
        + [peer(c.scenario, name) for name in ["direct loads", "textbook tile"]]
        for c in results.stencils.comparisons
        if c.peer == "copy" and c.target is not None and ": " not in c.scenario
    ]
    return table(["Work", ">`stencil`", ">Target", ">Direct loads", ">Textbook tile"], rows)


def planner(results: Results) -> str:
    rows = [
        [c.scenario, c.peer, ratio(c), target(c)]
        for c in results.stencils.comparisons
        if c.peer.startswith("tile ")
    ]
    return table(["Work", "Fastest other", ">Ratio", ">Target"], rows)


def times(comparisons: Iterable[Comparison]) -> str:
    rows = [
        [c.scenario, c.subject, duration(c.rate), c.peer, duration(c.peer_rate)]
        + [ratio(c), target(c)]
        for c in comparisons
    ]
    return table(["Work", "With", ">Time", "Against", ">Its time", ">Ratio", ">Target"], rows)


def is_copy(c: Comparison) -> bool:
    return c.subject.startswith("copyFrom")


def copies(results: Results) -> str:
    cells: dict[tuple[str, str], dict[str, str]] = {}
    for c in filter(is_copy, results.host.comparisons):
        route, memory = halves(c.scenario, ", ")
        direction, size = halves(route, " ")
        cells.setdefault((f"{direction}, {memory}", c.peer), {})[size] = with_ratio(c)
    sizes = list(dict.fromkeys(size for row in cells.values() for size in row))
    rows = ([*key, *(row.get(size, "") for size in sizes)] for key, row in cells.items())
    return table(["Copy", "Against", *(f">{size}" for size in sizes)], rows)


TABLES: dict[str, Callable[[Results], str]] = {
    "machine": lambda results: f"Measured on one {results.machine}.",
    "block-targets": partial(block_full, targets=True),
    "block-others": partial(block_full, targets=False),
    "block-settings": block_settings,
    **{
        f"combine-{size}": partial(
            keyed,
            work=f"host, {size} bytes",
            subject="combineByKey",
            unit=BILLION,
            more={"Hardware atomics": hardware(f"host, {size} bytes", "combineByKey", BILLION)},
        )
        for size in [16, 32]
    },
    "deterministic": partial(
        keyed_ratios,
        columns={
            size: rate_of(f"host, {size}", "deterministic", BILLION)
            for size in ["16 bytes", "32 bytes"]
        },
    ),
    "accumulator": partial(
        keyed,
        work="kernel, 16 bytes",
        subject="Accumulator::add",
        unit=MILLION,
        more={
            "Hardware atomics": hardware("kernel, 16 bytes", "Accumulator::add", MILLION),
            "With `Sum`": rate_of("kernel, 16 bytes", "Accumulator with Sum", MILLION),
        },
    ),
    "mutex": partial(
        keyed, work="kernel, 32 bytes", subject="Mutex::critical", unit=MILLION, more={}
    ),
    "kernel-others": partial(
        keyed_ratios,
        columns={
            "`AtomicRef::update`, relaxed, 16 bytes": rate_of(
                "kernel, 16 bytes", "AtomicRef::update", MILLION
            ),
            "`Accumulator::add`, 32 bytes": rate_of(
                "kernel, 32 bytes", "Accumulator::add", MILLION
            ),
            "Hardware atomics, 32 bytes": hardware("kernel, 32 bytes", "Accumulator::add", MILLION),
        },
    ),
    "collections": collections,
    "stencils": stencils,
    "planner": planner,
    "host-calls": lambda results: times(c for c in results.host.comparisons if not is_copy(c)),
    "copies": copies,
    "compile-time": lambda results: times(results.compile.comparisons),
}

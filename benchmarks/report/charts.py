"""The charts of the docs, and the headline figures."""

from collections.abc import Callable

from results import Comparison, Results
from svg import Group, bar_chart
from tables import BILLION, LOADS, mark, number, ratio, table


def headlines(results: Results) -> list[tuple[str, str, str, Comparison]]:
    """The call, its work, what it is set against, and the outcome."""
    block, anywhere, collections = (
        results.block.find,
        results.anywhere.find,
        results.collections.find,
    )
    lock = "the best lock"
    sort = "CUB's sort and reduce"
    one_float = "one float in shared memory"

    def sums(call: str, work: str, scenario: str) -> tuple[str, str, str, Comparison]:
        found = results.sums.find(scenario, call, "atomicAdd")
        return (call.split()[0], work, "atomicAdd", found)

    exact = "combineByKey with ExactSum"
    return [
        sums("combineByKey", "floats, 4096 keys", "float, 4096 uniform"),
        sums("combineByKey", "floats, 2^20 Zipf keys", "float, 1048576 Zipf"),
        sums("combineByKey", "floats, 2^20 uniform keys", "float, 1048576 uniform"),
        sums(exact, "exact sums, 4096 keys", "16 binades, 4096 uniform"),
        sums(exact, "exact sums, 2^20 uniform keys", "16 binades, 1048576 uniform"),
        sums("ScatterTable", "floats, 64 keys", "float, 64 uniform"),
        (
            "groupBy",
            "sums and counts, 1024 sparse keys",
            sort,
            results.groups.find("mean, 1024 uniform", "groupBy", "CUB"),
        ),
        sums("Accumulator", "9 floats, 4096 keys", "9 floats, 4096 uniform"),
        ("BlockAtomics::critical", one_float, lock, block("8x256/float", "critical")),
        (
            "BlockAtomics::combine",
            one_float,
            "atomicAdd",
            block("8x256/float", "combine", "atomic"),
        ),
        (
            "Mutex::critical",
            "32 bytes, 64 keys",
            lock,
            anywhere("kernel, 32 bytes, 64 keys", "Mutex::critical"),
        ),
        (
            "combineByKey",
            "your functor, 32 bytes, 2^20 keys",
            sort,
            anywhere("host, 32 bytes, 1048576 keys", "combineByKey"),
        ),
        ("BlockQueue", "collective calls", lock, collections("queue/together", "push, pop")),
        ("stencil", "3x3 floats", "direct loads", against(results, "3x3", "direct loads")),
        ("stencil", "9x9 floats", "direct loads", against(results, "9x9", "direct loads")),
    ]


def planned_stencil(results: Results, work: str) -> Comparison:
    return results.stencils.find(work, "stencil", "copy")


def against(results: Results, work: str, peer: str) -> Comparison:
    ours = planned_stencil(results, work)
    other = results.stencils.find(work, peer)
    return Comparison(
        work, ours.subject, ours.rate, peer, other.rate, None, ours.spread, other.spread
    )


def headline_table(results: Results) -> str:
    rows = [[f"`{call}`", work, peer, ratio(c, "x")] for call, work, peer, c in headlines(results)]
    return table(["Call", "Work", "Against", ">Speed"], rows)


def headline_chart(results: Results) -> str:
    groups = [
        Group(call, f"{work}; against {peer}", [(c.ratio, f"{number(c.ratio)}x{mark(c)}")])
        for call, work, peer, c in headlines(results)
    ]
    return bar_chart(
        "Times as fast, on a logarithmic scale", results.machine, [], groups, logarithmic=True
    )


def combine_chart(results: Results) -> str:
    groups = []
    for load, keys in LOADS.items():
        c = results.anywhere.find(f"host, 32 bytes, {load}", "combineByKey")
        rates = [c.rate / BILLION, c.peer_rate / BILLION]
        groups.append(
            Group(f"Keys: {keys}", "", [(rate, number(rate) + mark(c)) for rate in rates])
        )
    title = "combineByKey on 32 bytes: billion items a second"
    return bar_chart(title, results.machine, ["combineByKey", "CUB's sort and reduce"], groups)


def stencil_chart(results: Results) -> str:
    peers = ["direct loads", "textbook tile"]
    groups = []
    for work in ["3x3", "5x5", "7x7", "9x9", "7 points", "Life"]:
        row = [planned_stencil(results, work), *(results.stencils.find(work, p) for p in peers)]
        groups.append(Group(work, "", [(c.ratio, f"{c.ratio:.2f}{mark(c)}") for c in row]))
    title = "Stencils: fraction of the speed of a copy"
    return bar_chart(title, results.machine, ["stencil", *peers], groups)


CHARTS: dict[str, Callable[[Results], str]] = {
    "headlines.svg": headline_chart,
    "combine-by-key.svg": combine_chart,
    "stencils.svg": stencil_chart,
}

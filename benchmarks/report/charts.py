"""The charts of the docs, and the headline figures."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from results import Comparison, Program, Results
from svg import Group, bar_chart
from tables import BILLION, LOADS, mark, number, ratio


def fastest(program: Program, scenario: str, subject: str) -> Comparison:
    """The call beside the fastest of all the peers that did the same work."""
    ours = program.find(scenario, subject)
    best = max(
        (c for c in program.comparisons if c.scenario == scenario), key=lambda c: c.peer_rate
    )
    return replace(ours, peer=best.peer, peer_rate=best.peer_rate, peer_spread=best.peer_spread)


def headlines(results: Results) -> list[tuple[str, str, Comparison]]:
    """The problem, its size and the outcome."""
    sums, collections = partial(fastest, results.sums), partial(fastest, results.collections)
    host, exact = "combineByKey", "combineByKey with ExactSum"
    return [
        ("Scatter-add", "4096 keys", sums("float, 4096 uniform", host)),
        ("Scatter-add", "2^20 uniform keys", sums("float, 1048576 uniform", host)),
        ("Scatter-add", "2^20 Zipf keys", sums("float, 1048576 Zipf", host)),
        (
            "Reproducible scatter-add",
            "2^20 uniform keys",
            sums("16 binades, 1048576 uniform", exact),
        ),
        ("Reproducible scatter-add", "2^20 Zipf keys", sums("16 binades, 1048576 Zipf", exact)),
        ("Scatter-add of 9 floats", "2^20 keys", sums("9 floats, 1048576 uniform", "Accumulator")),
        (
            "Your own functor by key",
            "32 bytes, 2^20 keys",
            fastest(results.anywhere, "host, 32 bytes, 1048576 keys", host),
        ),
        ("Group-by", "2^20 Zipf keys", fastest(results.groups, "mean, 1048576 Zipf", "groupBy")),
        ("Priority queue", "in a block", collections("priority queue/together", "push, pop")),
        ("Shortest paths", "4 million vertices", collections("roads/2048^2", "GridJobPool")),
        ("Stencil", "3x3", against(results, "3x3", "direct loads")),
        (
            "Time steps of a stencil",
            "5 points",
            fastest(results.stencils, "steps: 5 points (wrap), 8192 x 8192", "stencilSteps"),
        ),
    ]


def planned_stencil(results: Results, work: str) -> Comparison:
    return results.stencils.find(work, "stencil", "copy")


def against(results: Results, work: str, peer: str) -> Comparison:
    ours = planned_stencil(results, work)
    other = results.stencils.find(work, peer)
    return Comparison(
        work, ours.subject, ours.rate, peer, other.rate, None, ours.spread, other.spread
    )


def headline_sentence(results: Results) -> str:
    few, some, skewed, many = (
        ratio(results.sums.find(f"float, {keys}", "combineByKey", "atomicAdd"), "x")
        for keys in ["64 uniform", "4096 uniform", "1048576 Zipf", "1048576 uniform"]
    )
    return (
        f"Against plain `atomicAdd`, a scatter-add of floats runs at {few} with 64 keys and {some} "
        f"with 4096.\nWith 2^20 keys it runs at {skewed} if they follow Zipf's law, and {many} if "
        "they are uniform."
    )


def headline_chart(results: Results) -> str:
    def peer(c: Comparison) -> str:
        """Without the details of the form that won."""
        return {"copy": "a copy for each step"}.get(c.peer, c.peer.split(",")[0])

    groups = [
        Group(work, f"{size}; against {peer(c)}", [(c.ratio, ratio(c, "x"))])
        for work, size, c in headlines(results)
    ]
    title = "Speed over the fastest alternative, on a logarithmic scale"
    return bar_chart(title, results.machine, [], groups, logarithmic=True)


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

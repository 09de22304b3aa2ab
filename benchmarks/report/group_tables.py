"""The tables of grouping by any key. Their scenarios are named as those of the sums."""

from collections.abc import Callable

from results import Comparison, Results
from sum_tables import call, grid, keys, law, rate, size, work
from tables import BILLION, number

SORT = "CUB sort and reduce"


def headline(results: Results, total: str) -> list[Comparison]:
    """The comparisons of the loads that are also sorted."""
    found = [c for c in results.groups.comparisons if work(c) == total]
    loads = {c.scenario for c in found if c.peer == SORT}
    return [c for c in found if c.scenario in loads]


def beside_sorting(results: Results, total: str) -> str:
    cells: list[tuple[str, str, str]] = []
    for c in headline(results, total):
        if c.peer == SORT:
            cells.append((f"CUB, {law(c)}", size(c), number(c.peer_rate / BILLION)))
            cells.append((f"`groupBy`, {law(c)}", size(c), rate(c)))
    return grid("Groups:", cells)


def beside_tables(results: Results) -> str:
    cells = [
        (f"{call(c)}, {total}, {law(c)}", size(c), rate(c))
        for total in ("mean", "sum")
        for c in headline(results, total)
        if c.peer != SORT
    ]
    return grid("Groups:", sorted(cells, key=lambda cell: cell[0].lower()))


def sweep(results: Results) -> str:
    shown = {c.scenario for total in ("mean", "sum") for c in headline(results, total)}
    rest = [c for c in results.groups.comparisons if c.scenario not in shown]
    return grid("Groups", ((keys(c), "`groupBy`", rate(c)) for c in rest))


GROUP_TABLES: dict[str, Callable[[Results], str]] = {
    "groups-mean": lambda results: beside_sorting(results, "mean"),
    "groups-sum": lambda results: beside_sorting(results, "sum"),
    "groups-tables": beside_tables,
    "groups-sweep": sweep,
}

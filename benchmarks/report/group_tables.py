"""The tables of grouping by any key. Their scenarios are named as those of the sums."""

from collections.abc import Callable

from results import Comparison, Results
from sum_tables import call, extremes, grid, law, rate, size, work
from tables import ratio

SORT = "CUB sort and reduce"


def headline(results: Results, total: str) -> list[Comparison]:
    """The comparisons of the loads that are also sorted."""
    found = [c for c in results.groups.comparisons if work(c) == total]
    loads = {c.scenario for c in found if c.peer == SORT}
    return [c for c in found if c.scenario in loads]


def beside_sorting(results: Results) -> str:
    cells = [
        (f"{total}, {law(c)}", size(c), rate(c))
        for total in ("mean", "sum")
        for c in headline(results, total)
        if c.peer == SORT
    ]
    return grid("Groups:", cells)


def beside_tables(results: Results) -> str:
    cells = [
        (f"{call(c)}, {total}, {law(c)}", size(c), ratio(c))
        for total in ("mean", "sum")
        for c in headline(results, total)
        if c.peer != SORT
    ]
    return grid("Groups:", sorted(cells, key=lambda cell: cell[0].lower()))


def sweep(results: Results) -> str:
    shown = {c.scenario for total in ("mean", "sum") for c in headline(results, total)}
    return extremes([c for c in results.groups.comparisons if c.scenario not in shown], law, size)


GROUP_TABLES: dict[str, Callable[[Results], str]] = {
    "groups-sorting": beside_sorting,
    "groups-tables": beside_tables,
    "groups-sweep": sweep,
}

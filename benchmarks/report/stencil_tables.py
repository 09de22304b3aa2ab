"""The stencils' tables whose scenarios are a kind, a colon and the work."""

from collections.abc import Callable
from dataclasses import replace

from results import Comparison, ReportError, Results
from tables import halves, ratio, table


def of_kind(results: Results, kind: str) -> list[Comparison]:
    """With the kind taken off their scenarios."""
    found = [
        replace(c, scenario=c.scenario.removeprefix(f"{kind}: "))
        for c in results.stencils.comparisons
        if c.scenario.startswith(f"{kind}: ")
    ]
    if not found:
        raise ReportError(f"{results.stencils.path} lacks '{kind}:'; run it without a filter")
    return found


def steps(results: Results) -> str:
    every = of_kind(results, "steps")
    singles = {c.scenario: ratio(c) for c in every if c.peer != "copy"}
    rows = [
        [*halves(c.scenario, ", "), ratio(c), singles.get(c.scenario, "")]
        for c in every
        if c.peer == "copy"
    ]
    return table(["Work", "Grid", ">Over a copy", ">Over single steps"], rows)


def shapes(results: Results) -> str:
    grids: dict[str, dict[str, str]] = {}
    for c in of_kind(results, "shape"):
        work, grid = halves(c.scenario, ", ")
        grids.setdefault(grid, {})[work] = ratio(c)
    works = list(dict.fromkeys(work for cells in grids.values() for work in cells))
    rows = [[grid, *(cells.get(work, "") for work in works)] for grid, cells in grids.items()]
    return table(["Grid", *(f">{work}" for work in works)], rows)


def byte_widths(results: Results) -> str:
    rows = [[c.scenario, ratio(c)] for c in of_kind(results, "bytes")]
    return table(["3x3 bytes", ">Of a copy"], rows)


def blurs(results: Results) -> str:
    every = of_kind(results, "blur")
    loops = {c.scenario: ratio(c) for c in every if c.subject != "WindowFold"}
    rows = [
        [c.scenario, ratio(c), loops.get(c.scenario, "")]
        for c in every
        if c.subject == "WindowFold"
    ]
    return table([">Radius", ">`WindowFold`", ">The functor's own loop"], rows)


def residuals(results: Results) -> str:
    rows = [[*halves(c.scenario, ", "), ratio(c)] for c in of_kind(results, "residual")]
    return table(["Reduction", "Grid", ">Ratio"], rows)


STENCIL_TABLES: dict[str, Callable[[Results], str]] = {
    "stencil-steps": steps,
    "stencil-shapes": shapes,
    "stencil-bytes": byte_widths,
    "stencil-blurs": blurs,
    "stencil-residuals": residuals,
}

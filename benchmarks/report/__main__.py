"""Turns the benchmarks' JSON into the tables and charts of the docs."""

import argparse
import re
import sys
from pathlib import Path

from charts import CHARTS, headline_sentence
from group_tables import GROUP_TABLES
from results import Program, ReportError, Results, read_program
from stencil_tables import STENCIL_TABLES
from sum_tables import SUM_TABLES
from tables import TABLES

REGION = re.compile(r"(<!-- figures: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8")
    except UnicodeDecodeError as error:
        raise ReportError(f"{path} is not UTF-8: {error}") from error


def write_all(files: dict[Path, str]) -> None:
    """Replaces none until each has been written beside its place."""
    drafts: dict[Path, Path] = {}
    try:
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f"{path.name}.new")
            with draft.open("wb") as file:
                drafts[draft] = path
                file.write(text.encode())
        for draft, path in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def refuse_part(program: Program, recorded: Path) -> None:
    """A filtered run would silently take rows out of the tables."""
    now = len(program.comparisons)
    if recorded.exists() and now < (before := len(read_program(recorded).comparisons)):
        raise ReportError(
            f"{program.path} has {now} comparisons, but {recorded} has {before}; "
            "run it without a filter, or delete the latter if the program now has fewer"
        )


def fill(page: Path, results: Results) -> str:
    """The page, with a table between each <!-- figures: NAME --> and its <!-- end -->."""
    makers = TABLES | SUM_TABLES | GROUP_TABLES | STENCIL_TABLES | {"headlines": headline_sentence}

    def replace(region: re.Match[str]) -> str:
        if region[2] not in makers:
            raise ReportError(f"{page} asks for {region[2]}; there are {', '.join(makers)}")
        return f"{region[1]}\n{makers[region[2]](results)}\n\n{region[3]}"

    text = read(page)
    if len(REGION.findall(text)) != text.count("<!-- figures:"):
        raise ReportError(f"{page} has a <!-- figures: NAME --> without its <!-- end -->")
    return REGION.sub(replace, text)


def render(results: Results, root: Path) -> dict[Path, str]:
    folder = root / "docs" / "performance"
    pages = [root / "README.md", folder.with_suffix(".md"), *sorted(folder.glob("*.md"))]
    files = {page: fill(page, results) for page in pages}
    files |= {folder / name: draw(results) for name, draw in CHARTS.items()}
    for program in results.programs:
        recorded = root / "benchmarks" / "results" / program.path.name
        refuse_part(program, recorded)
        files[recorded] = program.text
    return files


def main() -> int:
    parser = argparse.ArgumentParser(prog="python3 benchmarks/report", description=__doc__)
    parser.add_argument("results", type=Path, help="the folder with the JSON files")
    parser.add_argument("--check", action="store_true", help="write nothing; fail if one differs")
    parser.add_argument(
        "--root", type=Path, default=Path(__file__).resolve().parents[2], help="the checkout"
    )
    arguments = parser.parse_args()
    try:
        results = Results(arguments.results)
        stale = {
            path: text
            for path, text in render(results, arguments.root).items()
            if not path.exists() or read(path) != text
        }
        if not arguments.check:
            write_all(stale)
    except (ReportError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2

    for path in stale:
        print(f"{path} differs" if arguments.check else f"wrote {path}")
    for program in results.programs:
        for c in program.comparisons:
            if c.missed:
                print(f"below its target: {c.scenario}/{c.subject}, {c.ratio:.3f} of {c.peer}")
            if c.unsteady:
                print(f"unsteady: {c.scenario}/{c.subject}, spread {c.widest_spread:.0%}")
    return 1 if arguments.check and stale else 0


if __name__ == "__main__":
    sys.exit(main())

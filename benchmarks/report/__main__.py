"""Turns the benchmarks' JSON into the tables and charts of the docs."""

import argparse
import re
import sys
from pathlib import Path

from charts import CHARTS, headline_table
from results import ReportError, Results
from tables import TABLES

REGION = re.compile(r"(<!-- figures: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)


def fill(page: Path, results: Results) -> str:
    """The page, with a table between each <!-- figures: NAME --> and its <!-- end -->."""
    makers = TABLES | {"headlines": headline_table}

    def replace(region: re.Match[str]) -> str:
        if region[2] not in makers:
            raise ReportError(f"{page} asks for {region[2]}; there are {', '.join(makers)}")
        return f"{region[1]}\n{makers[region[2]](results)}\n\n{region[3]}"

    text = page.read_text(encoding="utf-8")
    if len(REGION.findall(text)) != text.count("<!-- figures:"):
        raise ReportError(f"{page} has a <!-- figures: NAME --> without its <!-- end -->")
    return REGION.sub(replace, text)


def render(results: Results, root: Path) -> dict[Path, str]:
    folder = root / "docs" / "performance"
    pages = [root / "README.md", folder.with_suffix(".md"), *sorted(folder.glob("*.md"))]
    files = {page: fill(page, results) for page in pages}
    files |= {folder / name: draw(results) for name, draw in CHARTS.items()}
    for program in results.programs:
        files[root / "benchmarks" / "results" / program.path.name] = program.text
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
            if not path.exists() or path.read_text(encoding="utf-8") != text
        }
        for path, text in stale.items():
            print(f"{path} differs" if arguments.check else f"writing {path}")
            if not arguments.check:
                path.parent.mkdir(exist_ok=True)
                path.write_text(text, encoding="utf-8")
    except (ReportError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2

    for program in results.programs:
        for c in program.comparisons:
            if c.missed:
                print(f"below its target: {c.scenario}/{c.subject}, {c.ratio:.3f} of {c.peer}")
    return 1 if arguments.check and stale else 0


if __name__ == "__main__":
    sys.exit(main())

"""Runs benchmarks/report on a copy of the docs, with edited results."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
HEAP = "priority queue/together"


class ReportTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = Path(tempfile.mkdtemp(prefix="votive report "))
        self.addCleanup(shutil.rmtree, folder)
        self.root = folder / "root"
        self.results = folder / "results"
        for part in ["docs/performance", "benchmarks/results"]:
            shutil.copytree(CHECKOUT / part, self.root / part)
        for page in ["README.md", "docs/performance.md"]:
            shutil.copy(CHECKOUT / page, self.root / page)
        shutil.copytree(CHECKOUT / "benchmarks/results", self.results)

    def report(self, *options: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, "-S", str(CHECKOUT / "benchmarks/report"), str(self.results)]
        return subprocess.run(
            [*command, "--root", self.root, *options], capture_output=True, text=True, check=False
        )

    def edit(self, program: str, which: str, **fields: object) -> None:
        """Changes the first comparison whose scenario starts with `which`."""
        path = self.results / f"{program}.json"
        data = json.loads((CHECKOUT / "benchmarks/results" / path.name).read_bytes())
        comparison = next(c for c in data["comparisons"] if c["scenario"].startswith(which))
        for spread in ["spread", "peerSpread"]:
            comparison.pop(spread, None)
        comparison.update(fields)
        path.write_text(json.dumps(data), encoding="utf-8")

    def keep(self, program: str, count: int) -> None:
        path = self.results / f"{program}.json"
        data = json.loads((CHECKOUT / "benchmarks/results" / path.name).read_bytes())
        data["comparisons"] = data["comparisons"][:count]
        path.write_text(json.dumps(data), encoding="utf-8")

    def lines(self, page: str) -> list[str]:
        return (self.root / page).read_text(encoding="utf-8").splitlines()

    def files(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def expect_refusal(self, cause: str) -> None:
        before = self.files()
        outcome = self.report()
        self.assertEqual(outcome.returncode, 2, outcome.stderr)
        self.assertIn(cause, outcome.stderr)
        self.assertEqual(self.files(), before)

    def test_writes_rows_and_charts(self) -> None:
        self.edit("collections", HEAP, rate=5e10, peer="lock", peerRate=4e9, target=30)
        self.edit("sums", "float, 4096 uniform", subject="combineByKey", rate=7e10, peerRate=1e10)
        self.edit("compile_time", "", subject="a.cuh", rate=0.5, peer="b", peerRate=0.125, target=1)
        shutil.rmtree(self.root / "benchmarks")
        before = self.files()
        self.assertEqual(self.report("--check").returncode, 1)
        self.assertEqual(self.files(), before)

        self.assertIn(f"below its target: {HEAP}/push, pop, 12.500", self.report().stdout)
        self.assertIn(
            "| priority queue, together | `push, pop` | 50.0 | lock | 12.5 |",
            self.lines("docs/performance/collections.md"),
        )
        self.assertIn(
            "| a block's sum | a.cuh | 2.00 s | b | 4.00 |",
            self.lines("docs/performance/host.md"),
        )
        self.assertIn("and 7.00x with 4096.", "".join(self.lines("README.md")))
        self.assertIn(">12.5x<", "".join(self.lines("docs/performance/headlines.svg")))
        self.assertEqual(self.report("--check").returncode, 0)

    def test_marks_unsteady_figures(self) -> None:
        for spreads, mark in [
            ({}, ""),
            ({"spread": 0.25, "peerSpread": 0}, ""),
            ({"spread": 0.9}, "†"),
            ({"spread": 0.01, "peerSpread": 0.3}, "†"),
        ]:
            with self.subTest(spreads):
                self.edit("collections", HEAP, rate=2e11, peer="lock", peerRate=4e9, **spreads)
                self.assertEqual(f"unsteady: {HEAP}/" in self.report().stdout, bool(mark))
                self.assertIn(
                    f"| priority queue, together | `push, pop` | 200 | lock | 50.0{mark} |",
                    self.lines("docs/performance/collections.md"),
                )
                chart = "".join(self.lines("docs/performance/headlines.svg"))
                self.assertIn(f">50.0x{mark}<", chart)

    def test_refuses_odd_fields(self) -> None:
        for field, value, cause in [
            ("rate", 0, "0 is not a number between"),
            ("peerRate", 1e-320, "1e-320 is not a number between"),
            ("spread", 1.5, "1.5 is not a spread from 0 to 1"),
            ("peer", None, "None is not a line of text"),
            ("peer", "\ud800", "is not a line of text"),
            ("peer", "a | b", "would break a table"),
        ]:
            with self.subTest(cause):
                self.edit("collections", "queue/together", **{field: value})
                self.expect_refusal(cause)

    def test_refuses_an_unknown_form_of_scenario(self) -> None:
        self.edit("block_atomics", "sparse/", scenario="sparse")
        self.expect_refusal("'sparse' should have two parts around '/'")

    def test_refuses_a_part_of_a_run(self) -> None:
        self.keep("host_side", 1)
        self.expect_refusal("host_side.json has 1 comparisons, but")
        self.keep("host_side", 0)
        self.expect_refusal("host_side.json has no comparisons")
        (self.results / "host_side.json").unlink()
        self.expect_refusal("host_side.json: No such file")

    def test_refuses_two_machines(self) -> None:
        path = self.results / "stencils.json"
        path.write_text(json.dumps(json.loads(path.read_bytes()) | {"gpu": "Other"}))
        self.expect_refusal("stencils.json is from Other with CUDA")

    def test_refuses_a_damaged_page(self) -> None:
        page = self.root / "docs/performance/host.md"
        page.write_bytes(
            b"<!-- figures: copies -->\nProse\n<!-- figures: planner -->\n<!-- end -->"
        )
        self.expect_refusal("host.md has a <!-- figures: NAME --> without its <!-- end -->")
        page.write_bytes(b"\xb5s")
        self.expect_refusal("host.md is not UTF-8")

    def test_writes_all_or_nothing(self) -> None:
        self.edit("collections", "queue/together", rate=1e9)
        shutil.rmtree(self.root / "benchmarks")
        (self.root / "benchmarks").write_text("A file where the folder should be")
        self.expect_refusal("Not a directory")


if __name__ == "__main__":
    unittest.main()

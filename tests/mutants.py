#!/usr/bin/env python3
r"""Takes out each barrier and fence of the library in turn, and looks for a test that then fails.

The programs are the simulator's tests, built with -fsanitize=thread -DVOTIVE_SIM_MUTANTS:

    cmake --preset tsan -B build/mutants -DCMAKE_CXX_FLAGS=-DVOTIVE_SIM_MUTANTS
    cmake --build build/mutants
    tests/mutants.py build/mutants/sim/tests/{*_atomics,core,collections,tile,detail,checker} \
        build/mutants/sim/tests/{algorithm,groups,scatter,stencils}

A line that no test misses needs a comment, on it or just above, that starts with "Untestable:" or
"only for speed". The exit status is 1 if one has none. Waits for cp.async, and fences that are
written in PTX, are not covered.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# What to try on a line, by what it holds; see detail/sim/engine/mutants.cuh. A barrier that votes
# is needed for its result, so first it loses only its order.
KINDS = [
    (r"\b(collectiveBarrier|syncBlock|syncWarp|\w+\.sync)\(", ["REMOVE"]),
    (r"\bsyncBlock(Any|Count)\(", ["RELAX", "REMOVE"]),
    (r"\bscoped::\w+<(?!Order::relaxed)", ["RELAX"]),
]
EXCUSE = re.compile(r"// (Untestable:|[Oo]nly for speed)")

# Its seconds, program and name, and the sites that it reaches.
Test = tuple[float, str, str, list[str]]


def library_sites() -> Iterator[tuple[str, list[str], bool]]:
    """Yields (file:line, mutations, excused). A wrapper that passes on its caller's line is none."""
    for path in sorted(ROOT.glob("include/votive/*/**/*.cuh")):
        if "sim" in path.relative_to(ROOT).parts:
            continue
        comment = ""
        for number, line in enumerate(path.read_text().splitlines(), 1):
            code = line.split("//")[0]
            for pattern, mutations in KINDS:
                if re.search(pattern, code) and not re.search(r"\bsite\b", code):
                    excused = bool(EXCUSE.search(comment + line))
                    yield f"{path.relative_to(ROOT)}:{number}", mutations, excused
            comment = "" if code.strip() else comment + line


def run(
    program: str, test: str, timeout: float | None = None, **variables: str
) -> tuple[bool, str]:
    """Returns (passed, standard error). A test that outlasts `timeout` has failed."""
    environment = {**os.environ, "TSAN_OPTIONS": "halt_on_error=1 atexit_sleep_ms=0", **variables}
    try:
        done = subprocess.run(
            [program, f"--gtest_filter={test}"],
            env=environment,
            timeout=timeout,
            check=False,
            capture_output=True,
            text=True,
            errors="replace",
        )
    except subprocess.TimeoutExpired:
        return False, "timed out"
    return done.returncode == 0, done.stderr


def tests_in(program: str) -> Iterator[str]:
    listing = subprocess.check_output([program, "--gtest_list_tests"], text=True)
    for line in listing.splitlines():
        name = line.split("#")[0].strip()
        if not line.startswith(" "):
            suite = name
        elif "DeathTest" not in suite:
            yield suite + name


def survey(program: str) -> list[Test]:
    """Runs each test once. The result is kept until the program changes."""
    cache = Path(program + ".sites")
    if not cache.exists() or cache.stat().st_mtime < Path(program).stat().st_mtime:
        found = []
        for test in tests_in(program):
            start = time.monotonic()
            passed, errors = run(program, test, VOTIVE_SIM_LIST_SITES="1")
            if not passed:
                sys.exit(f"{program}: {test} fails as it is\n{errors}")
            sites = re.findall(r"^site (.*)$", errors, re.MULTILINE)
            found.append([time.monotonic() - start, program, test, sites])
        cache.write_text(json.dumps(found))
    tests: list[Test] = json.loads(cache.read_text())
    return tests


def verdict_on(site: str, mutations: list[str], tests: list[Test]) -> str | None:
    """Names the quickest test that notices, or returns None."""
    for mutation in mutations:
        for seconds, program, test, sites in tests:
            for name in (name for name in sites if name.endswith(site)):
                passed, errors = run(
                    program, test, 30 + 10 * seconds, **{f"VOTIVE_SIM_{mutation}": name}
                )
                if not passed:
                    how = (
                        "race"
                        if "data race" in errors
                        else "hang"
                        if "timed out" in errors
                        else "failure"
                    )
                    return f"{mutation.lower()}: {how} in {test}"
    return None


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("programs", nargs="+")
    parser.add_argument("--only", default="", help="a pattern for the file:line to try")
    arguments = parser.parse_args()
    tests = sorted(test for path in arguments.programs for test in survey(os.path.abspath(path)))
    if not any(sites for *_, sites in tests):
        sys.exit("No test reaches a barrier: build the programs with -DVOTIVE_SIM_MUTANTS.")

    counts = {"noticed": 0, "excused": 0, "SURVIVED": 0}
    for site, mutations, excused in library_sites():
        if re.search(arguments.only, site):
            verdict = None if excused else verdict_on(site, mutations, tests)
            outcome = "noticed" if verdict else "excused" if excused else "SURVIVED"
            counts[outcome] += 1
            print(f"{outcome:9}{site}  {verdict or ''}", flush=True)
    print(", ".join(f"{count} {outcome.lower()}" for outcome, count in counts.items()))
    return 1 if counts["SURVIVED"] else 0


if __name__ == "__main__":
    sys.exit(main())

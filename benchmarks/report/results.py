"""Reads the JSON files that the benchmark programs write."""

import json
from dataclasses import dataclass
from pathlib import Path

# A figure is unsteady if its slowest repetition lacks more than this share of the best one's rate.
STEADY_SPREAD = 0.25


class ReportError(Exception):
    """Results or pages from which no report can be made."""


@dataclass(frozen=True)
class Comparison:
    scenario: str
    subject: str
    rate: float
    peer: str
    peer_rate: float
    target: float | None
    spread: float | None = None
    peer_spread: float | None = None

    @property
    def ratio(self) -> float:
        return self.rate / self.peer_rate

    @property
    def missed(self) -> bool:
        return self.target is not None and self.ratio < self.target

    @property
    def widest_spread(self) -> float:
        return max(self.spread or 0, self.peer_spread or 0)

    @property
    def unsteady(self) -> bool:
        return self.widest_spread > STEADY_SPREAD


@dataclass(frozen=True)
class Program:
    path: Path
    text: str
    machine: str
    comparisons: list[Comparison]

    def matching(self, scenario: str, subject: str, peer: str = "") -> list[Comparison]:
        """`peer` is how the best peer's name starts."""
        return [
            c
            for c in self.comparisons
            if (c.scenario, c.subject) == (scenario, subject) and c.peer.startswith(peer)
        ]

    def find(self, scenario: str, subject: str, peer: str = "") -> Comparison:
        found = self.matching(scenario, subject, peer)
        if not found:
            raise ReportError(f"{self.path} lacks {scenario}/{subject}; run it without a filter")
        return found[0]


def positive(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 1e-30 < value < 1e30:
        raise ValueError(f"{value!r} is not a number between 1e-30 and 1e30")
    return value


def share(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 1:
        raise ValueError(f"{value!r} is not a spread from 0 to 1")
    return value


def name(value: object) -> str:
    """Text that can stand in a table's cell."""
    if not isinstance(value, str) or not value.strip() or not value.isprintable():
        raise ValueError(f"{value!r} is not a line of text")
    if "|" in value or "<!--" in value:
        raise ValueError(f"{value!r} has a | or a <!--, which would break a table")
    return value


def read_program(path: Path) -> Program:
    try:
        raw = path.read_bytes()
        text = raw.decode(json.detect_encoding(raw)).replace("\r\n", "\n")
        data = json.loads(text)
        comparisons = [
            Comparison(
                name(c["scenario"]),
                name(c["subject"]),
                positive(c["rate"]),
                name(c["peer"]),
                positive(c["peerRate"]),
                positive(c["target"]) if "target" in c else None,
                share(c["spread"]) if "spread" in c else None,
                share(c["peerSpread"]) if "peerSpread" in c else None,
            )
            for c in data["comparisons"]
        ]
        machine = f"{name(data['gpu'])} with CUDA {name(data['toolkit'])}"
    except OSError as error:
        raise ReportError(f"cannot read {path}: {error.strerror}") from error
    except KeyError as error:
        raise ReportError(f"{path} lacks the field {error}") from error
    except (TypeError, ValueError) as error:
        raise ReportError(f"{path} is not a benchmark's JSON: {error}") from error

    if not comparisons:
        raise ReportError(f"{path} has no comparisons; run it without a filter")
    return Program(path, text, machine, comparisons)


class Results:
    """One run of all the programs."""

    def __init__(self, folder: Path) -> None:
        self.block = read_program(folder / "block_atomics.json")
        self.anywhere = read_program(folder / "anywhere_atomics.json")
        self.sums = read_program(folder / "sums.json")
        self.index_add = read_program(folder / "index_add.json")
        self.groups = read_program(folder / "groups.json")
        self.collections = read_program(folder / "collections.json")
        self.stencils = read_program(folder / "stencils.json")
        self.host = read_program(folder / "host_side.json")
        self.compile = read_program(folder / "compile_time.json")
        self.programs = [
            self.block,
            self.anywhere,
            self.sums,
            self.index_add,
            self.groups,
            self.collections,
            self.stencils,
            self.host,
            self.compile,
        ]
        self.machine = self.block.machine
        for program in self.programs:
            if program.machine != self.machine:
                raise ReportError(
                    f"{program.path} is from {program.machine}, "
                    f"but {self.block.path} from {self.machine}"
                )

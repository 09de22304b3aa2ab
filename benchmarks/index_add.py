"""Times the PyTorch example's index_add_ beside PyTorch's own, and writes the results as JSON.

python benchmarks/index_add.py FILE.json
"""

import argparse
import json
import sys
from collections.abc import Callable
from pathlib import Path

import torch
from torch import Tensor

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "examples" / "python"))
from torch_index_add import register_operators

Add = Callable[[Tensor, Tensor, Tensor], object]

SLOW_SECONDS = 0.1  # a run that takes as long is not repeated
SHAPES = {"floats": (1 << 24,), "rows of 64": (1 << 20, 64)}


def draw_keys(count: int, keys: int, law: str) -> Tensor:
    if law == "uniform":
        return torch.randint(keys, (count,), device="cuda")
    shares = 1 / torch.arange(1, keys + 1, device="cuda", dtype=torch.float64)
    draws = torch.rand(count, device="cuda", dtype=torch.float64) * shares.sum()
    ranks = torch.searchsorted(shares.cumsum(0), draws).clamp(max=keys - 1)
    return torch.randperm(keys, device="cuda")[ranks]


def deterministic(table: Tensor, index: Tensor, source: Tensor) -> None:
    torch.use_deterministic_algorithms(True)
    table.index_add_(0, index, source)
    torch.use_deterministic_algorithms(False)


def measure(add: Add, index: Tensor, source: Tensor, expected: Tensor) -> tuple[float, float]:
    """Numbers a second in the best of five runs after a checked one, and their spread."""
    table = torch.zeros_like(expected, dtype=source.dtype)
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))  # type: ignore[no-untyped-call, unused-ignore]

    def seconds(batch: int) -> float:
        start.record()
        for _ in range(batch):
            add(table, index, source)
        stop.record()
        stop.synchronize()
        return float(start.elapsed_time(stop)) / 1000 / batch

    first = seconds(1)
    torch.testing.assert_close(table.double(), expected, rtol=1e-3, atol=0.1)
    first = seconds(1)
    batch = max(1, int(2e-3 / first))
    times = [first] if first > SLOW_SECONDS else [seconds(batch) for _ in range(5)]
    return source.numel() / min(times), 1 - min(times) / max(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("json", type=Path)
    path = parser.parse_args().json
    register_operators()
    torch.manual_seed(1)

    comparisons = []
    for work, shape in SHAPES.items():
        source = torch.randn(shape, device="cuda")
        for keys in (64, 4096, 1 << 20):
            for law in ("uniform", "Zipf"):
                index = draw_keys(shape[0], keys, law)
                expected = torch.zeros(keys, *shape[1:], device="cuda", dtype=torch.float64)
                expected.index_add_(0, index, source.double())
                exact_target = 50 if law == "Zipf" else 10 if work == "floats" else 1.8
                for exact, target in ((False, 1), (True, exact_target)):

                    def ours(*given: Tensor, exact: bool = exact) -> None:
                        torch.ops.votive.index_add_(*given, exact)

                    peer: Add = deterministic if exact else lambda t, i, s: t.index_add_(0, i, s)
                    rate, spread = measure(ours, index, source, expected)
                    peer_rate, peer_spread = measure(peer, index, source, expected)
                    comparisons.append(
                        {
                            "scenario": f"{work}, {keys} {law}",
                            "subject": "exact" if exact else "fast",
                            "rate": rate,
                            "spread": spread,
                            "peer": "deterministic index_add_" if exact else "index_add_",
                            "peerRate": peer_rate,
                            "peerSpread": peer_spread,
                            "target": target,
                        }
                    )
                    print(f"{work}, {keys} {law}, exact={exact}: {rate / peer_rate:.2f} / {target}")

    machine = {"gpu": torch.cuda.get_device_name(), "toolkit": torch.version.cuda}
    path.write_text(json.dumps(machine | {"comparisons": comparisons}, indent=1) + "\n")


if __name__ == "__main__":
    main()

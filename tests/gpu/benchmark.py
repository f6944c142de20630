#!/usr/bin/env python3
"""Times kvplan's attention kernels beside the read ceiling and every installed peer."""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import peers
from shapes import Shape, random_shapes, standard_shapes

HEADER = """\
| Shape | us | Spread | GB/s | Of ceiling | TFLOP/s | Fastest peer | Its us | Its time / ours |
|---|---|---|---|---|---|---|---|---|"""


def run_ours(program: Path, *words: object) -> dict[str, Any]:
    done = subprocess.run(
        [str(program), *map(str, words)], capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        return {"failure": done.stderr.strip() or f"exit {done.returncode}"}
    return dict(json.loads(done.stdout))


def measure(program: Path, shape: Shape) -> dict[str, Any]:
    ours = run_ours(
        program,
        shape.copies,
        shape.launches,
        shape.element,
        shape.heads,
        shape.kv_heads,
        shape.key_dim,
        shape.value_dim,
        int(shape.latent),
        shape.page,
        shape.window,
        *shape.lengths,
    )
    times, refusals = peers.time_peers(shape)
    return {
        "shape": shape.name,
        "flops": shape.flops,
        **ours,
        "peers_us": times,
        "refused": refusals,
    }


def table_row(row: dict[str, Any], ceiling_gb_s: float) -> str:
    if "failure" in row:
        return f"| {row['shape']} | FAILED: {row['failure']} |"
    us = row["us"]
    gb_s = row["live_bytes"] / us / 1e3
    cells = [row["shape"], f"{us:.1f}", f"{row['spread']:.1%}", f"{gb_s:.0f}"]
    cells += [f"{gb_s / ceiling_gb_s:.1%}", f"{row['flops'] / us / 1e6:.0f}"]
    if row["peers_us"]:
        peer_us, peer = min((time, name) for name, time in row["peers_us"].items())
        cells += [peer, f"{peer_us:.1f}", f"{peer_us / us:.2f}"]
    else:
        cells += ["none ran", "", ""]
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="folder for benchmark.md and benchmark.json")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parents[2] / "build")
    parser.add_argument("--random", type=int, default=8, help="how many shapes to draw at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", default="", help="only shapes whose name contains this")
    options = parser.parse_args()
    program = options.build / "tests/gpu/gpu_benchmark"
    if not program.is_file():
        parser.error(
            f"{program} is missing; build it with ./run test where there is a CUDA Toolkit"
        )
    shapes = standard_shapes() + random_shapes(options.random, options.seed)
    shapes = [shape for shape in shapes if options.only in shape.name]
    if not shapes:
        parser.error(f"no shape's name contains '{options.only}'")
    ceiling = run_ours(program, "ceiling")
    if "failure" in ceiling:
        print(f"No usable card: {ceiling['failure']}", file=sys.stderr)
        return 3

    installed = [f"{m.__name__} {m.__version__}" for m in (peers.torch, peers.flashinfer) if m]
    lines = [
        f"Read ceiling {ceiling['gb_s']:.0f} GB/s. Peers: {', '.join(installed) or 'none'}.",
        "",
        HEADER,
    ]
    print("\n".join(lines))
    options.results.mkdir(parents=True, exist_ok=True)
    rows = []
    for shape in shapes:
        rows.append(measure(program, shape))
        lines.append(table_row(rows[-1], ceiling["gb_s"]))
        print(lines[-1], flush=True)
        # After every row, so that a run cut short keeps what it measured.
        (options.results / "benchmark.md").write_text("\n".join(lines) + "\n")
        record = {"read_ceiling_gb_s": ceiling["gb_s"], "peers": installed, "rows": rows}
        (options.results / "benchmark.json").write_text(json.dumps(record, indent=1))
    return 1 if any("failure" in row for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())

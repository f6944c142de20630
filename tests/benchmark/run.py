#!/usr/bin/env python3
"""Times every command as a whole process, and prints a Markdown table.

Usage: tests/benchmark/run.py build/kvplan    (needs hyperfine and GNU time)
"""

import json
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import inputs

QUESTIONS = [
    "--gpu h100",
    "--gpu l40s",
    "--gpu h100 --engine sglang",
    "--gpu h200 --context 32k --conversations 200",
]


def cases(folder: Path) -> Iterator[tuple[str, str]]:
    yield "`--version`", "--version"
    yield "`size`, a preset", "size qwen3-8b"
    yield "`fit`, a dense preset", "fit llama-3-8b --gpu h100"
    yield "`fit`, a hybrid preset", "fit qwen3.5-35b-a3b --gpu h200 --context 32k"
    yield "`fit`, a Hub id with a preset", "fit Qwen/Qwen3-32B --gpu h100"
    yield "`fit`, the longest context", "fit gemma-3-27b --gpu h100 --conversations 8"
    yield "`fit`, a no with its changes", "fit glm-4.5 --gpu h100 --context 32k --conversations 99"
    for engine in ("sglang", "trtllm", "llama.cpp"):
        yield f"`fit`, {engine}", f"fit phi-4 --gpu h100 --engine {engine}"
    yield "`fit`, a config", f"fit {inputs.config(folder / 'c.json')} --gpu b200 --tp 4"
    lists = "--attention mha,gqa:8,mqa,mla --gpu l40s,h100,h200,b200 --context 2k,4k,8k"
    yield "`compare`, 48 rows", f"compare qwen3-8b {lists}"
    yield "`plan`, a dense model", "plan llama-3.3-70b --context 16k --conversations 300"
    yield "`plan`, a large hybrid", "plan qwen3.5-397b-a17b --context 64k --conversations 500"
    yield "`list models`", "list models"
    yield "`import`", "import deepseek-v3.2"
    for scale in (1, 10):
        shards, tokens, rows = 160 * scale, 250_000 * scale, 1_000_000 * scale
        count, lines = 1000 * scale, 100_000 * scale
        trace = inputs.trace(folder / f"{scale}.csv", rows)
        gguf = inputs.gguf(folder / f"{scale}.gguf", tokens)
        log = inputs.log(folder / f"{scale}.log", lines)
        yield f"`size`, {shards:,} shards", f"size {inputs.checkpoint(folder / str(scale), shards)}"
        yield f"`size`, a GGUF of {tokens:,} tokens", f"size {gguf}"
        yield f"`fit`, a trace of {rows:,} rows", f"fit llama-3.1-8b --gpu h100 --lengths {trace}"
        yield f"`check`, {count:,} checks", f"check {inputs.checks(folder / 'k.yaml', count)}"
        yield f"`explain`, {lines:,} lines", f"explain {log} --gpu h100"


def medians_ms(commands: list[str], folder: Path, *runs: str) -> list[float]:
    results = folder / "times.json"
    options = ["-N", "--ignore-failure", "--warmup=2", f"--export-json={results}", *runs]
    subprocess.run(["hyperfine", *options, *commands], capture_output=True, check=True)
    return [1000 * each["median"] for each in json.loads(results.read_text())["results"]]


def measure(command: str, folder: Path) -> tuple[float, float]:
    """The median in milliseconds, and the peak resident memory in MB."""
    once = subprocess.run(
        ["time", "--format=%M", *shlex.split(command)], capture_output=True, text=True, check=False
    )
    if once.returncode > 1:
        sys.exit(f"{command}: {once.stderr}")
    median_ms = medians_ms([command], folder, "--min-runs=5", "--max-runs=300")[0]
    return median_ms, int(once.stderr.split()[-1]) * 1024 / 1e6


def survey(binary: str, folder: Path) -> list[float]:
    """Every model preset under a few questions, as sorted multiples of an empty process."""
    listing = subprocess.run([binary, "list", "models", "--json"], capture_output=True, check=True)
    commands = [
        f"{shlex.quote(binary)} fit {model['name']} {question}"
        for model in json.loads(listing.stdout)["models"]
        for question in QUESTIONS
    ]
    # Timed in turns with an empty process, so that both meet the same noise.
    in_turns = [each for command in commands for each in ("/bin/true", command)]
    times_ms = medians_ms(in_turns, folder, "--runs=15")
    empty_ms = statistics.median(times_ms[::2])
    return sorted(ms / empty_ms for ms in times_ms[1::2])


def main(binary: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        empty_ms, empty_mb = min(measure("/bin/true", folder) for _ in range(5))
        print("| Command | ms | x empty | MB |\n|---|--:|--:|--:|")
        print(f"| An empty process | {empty_ms:.1f} | 1.0 | {empty_mb:.0f} |")
        for title, arguments in cases(folder):
            ms, mb = measure(f"{shlex.quote(binary)} {arguments}", folder)
            print(f"| {title} | {ms:,.1f} | {ms / empty_ms:,.1f} | {mb:,.0f} |", flush=True)
        ratios = survey(binary, folder)
        print(
            f"\n{len(ratios)} preset queries, x empty: median {statistics.median(ratios):.1f}, "
            f"worst {ratios[-1]:.1f}, {sum(ratio > 4 for ratio in ratios)} over 4"
        )


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)

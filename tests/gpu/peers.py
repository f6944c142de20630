"""Other people's decode attention, timed as ours is: a graph that goes round several caches.

A peer is given only the live tokens of a window, and PyTorch gets them contiguous, not paged.
"""

import importlib
import importlib.util
import itertools
import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

from shapes import Shape

Launch = Callable[[int], Any]  # Attends over the cache with this number.


def optional(name: str) -> Any:
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


torch = optional("torch")
flashinfer = optional("flashinfer")


def query_type(shape: Shape) -> Any:
    return torch.bfloat16 if shape.element == "bf16" else torch.float16


def cache_type(shape: Shape) -> Any:
    return torch.float8_e4m3fn if shape.element == "fp8" else query_type(shape)


def noise(dtype: Any, *sizes: int) -> Any:
    return torch.randn(sizes, dtype=torch.float16, device="cuda").to(dtype)


def integers(values: Any) -> Any:
    return torch.tensor(list(values), dtype=torch.int32, device="cuda")


def pytorch(backend: str, fold_group: bool, shape: Shape) -> Launch:
    """With `fold_group`, the heads that share a KV head pose as one head's several queries."""
    attention = importlib.import_module("torch.nn.attention")
    dtype, batch, longest = cache_type(shape), len(shape.lengths), max(shape.live_lengths)
    heads = shape.kv_heads if fold_group else shape.heads
    queries = noise(query_type(shape), batch, heads, shape.heads // heads, shape.key_dim)
    sizes = (shape.copies, batch, shape.kv_heads, longest, shape.key_dim)
    keys = noise(dtype, *sizes)
    values = keys[..., : shape.value_dim] if shape.latent else noise(dtype, *sizes)
    mask = None
    if shape.ragged:
        mask = (integers(range(longest)) < integers(shape.live_lengths)[:, None])[:, None, None]

    def launch(copy: int) -> Any:
        with attention.sdpa_kernel(getattr(attention.SDPBackend, backend)):
            return torch.nn.functional.scaled_dot_product_attention(
                queries, keys[copy], values[copy], mask, enable_gqa=heads != shape.kv_heads
            )

    return launch


def page_table(shape: Shape) -> tuple[Any, Any]:
    """Where each sequence's entries start, and the shuffled page numbers."""
    starts = [0, *itertools.accumulate(-(-n // shape.page) for n in shape.live_lengths)]
    return integers(starts), torch.randperm(starts[-1], dtype=torch.int32, device="cuda")


def workspace() -> Any:
    return torch.zeros(512 << 20, dtype=torch.uint8, device="cuda")


def flashinfer_decode(tensor_cores: bool, shape: Shape) -> Launch:
    starts, pages = page_table(shape)
    last_rows = integers((n - 1) % shape.page + 1 for n in shape.live_lengths)
    wrapper = flashinfer.BatchDecodeWithPagedKVCacheWrapper(
        workspace(), "HND", use_tensor_cores=tensor_cores
    )
    wrapper.plan(
        starts,
        pages,
        last_rows,
        shape.heads,
        shape.kv_heads,
        shape.key_dim,
        shape.page,
        q_data_type=query_type(shape),
        kv_data_type=cache_type(shape),
    )
    queries = noise(query_type(shape), len(shape.lengths), shape.heads, shape.key_dim)
    caches = noise(
        cache_type(shape), shape.copies, len(pages), 2, shape.kv_heads, shape.page, shape.key_dim
    )
    return lambda copy: wrapper.run(queries, caches[copy])


def flashinfer_mla(shape: Shape) -> Launch:
    starts, pages = page_table(shape)
    batch, widths = len(shape.lengths), [shape.value_dim, shape.key_dim - shape.value_dim]
    wrapper = flashinfer.mla.BatchMLAPagedAttentionWrapper(workspace())
    wrapper.plan(
        integers(range(batch + 1)),
        starts,
        pages,
        integers(shape.live_lengths),
        shape.heads,
        *widths,
        shape.page,
        False,
        shape.key_dim**-0.5,
        query_type(shape),
        cache_type(shape),
    )
    queries = [noise(query_type(shape), batch, shape.heads, width) for width in widths]
    caches = noise(cache_type(shape), shape.copies, len(pages), shape.page, shape.key_dim)
    return lambda copy: wrapper.run(*queries, *caches[copy].split(widths, dim=-1))


def peers_for(shape: Shape) -> dict[str, Callable[[Shape], Launch]]:
    peers: dict[str, Callable[[Shape], Launch]] = {}
    if torch and shape.element != "fp8":  # PyTorch's attention takes no fp8 cache.
        for backend in ("FLASH", "CUDNN", "EFFICIENT"):
            name = f"torch {backend.lower()}"
            peers[name] = partial(pytorch, f"{backend}_ATTENTION", False)
            if shape.heads > shape.kv_heads:
                peers[f"{name}, folded"] = partial(pytorch, f"{backend}_ATTENTION", True)
    if flashinfer and shape.latent:
        peers["flashinfer mla"] = flashinfer_mla
    elif flashinfer:
        peers["flashinfer"] = partial(flashinfer_decode, False)
        peers["flashinfer tensor cores"] = partial(flashinfer_decode, True)
    return peers


def median_us(launch: Launch, shape: Shape) -> float:
    launch(0)
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for i in range(shape.launches):
            launch(i % shape.copies)
    start, stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times_ms = []
    for _ in range(18):
        graph.replay()  # Untimed, so that the card is busy while the timed one is submitted.
        start.record()
        graph.replay()
        stop.record()
        stop.synchronize()
        times_ms.append(float(start.elapsed_time(stop)))
    return 1000 * statistics.median(times_ms[3:]) / shape.launches


def time_peers(shape: Shape) -> tuple[dict[str, float], dict[str, str]]:
    """The microseconds of each peer that ran, and the reason of each that did not."""
    times, refusals = {}, {}
    for name, prepare in peers_for(shape).items():
        try:
            times[name] = median_us(prepare(shape), shape)
        except Exception as error:  # Each library refuses a shape with an exception of its own.
            refusals[name] = f"{type(error).__name__}: {error}"[:300]
        torch.cuda.empty_cache()
    return times, refusals

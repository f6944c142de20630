"""The shapes that the benchmark times."""

import math
import random
from dataclasses import dataclass

ROTATION_BYTES = 1 << 29  # Several times any card's L2.


@dataclass(frozen=True)
class Shape:
    heads: int
    kv_heads: int
    lengths: tuple[int, ...]
    key_dim: int = 128
    element: str = "bf16"
    window: int = 0
    latent: bool = False
    page: int = 16

    @property
    def value_dim(self) -> int:
        return 512 if self.latent else self.key_dim

    @property
    def live_lengths(self) -> list[int]:
        return [min(length, self.window or length) for length in self.lengths]

    @property
    def ragged(self) -> bool:
        return len(set(self.live_lengths)) > 1

    @property
    def copies(self) -> int:
        """How many caches to go round, so that no launch finds its own in L2."""
        row_bytes = self.key_dim * (1 if self.latent else 2) * (1 if self.element == "fp8" else 2)
        return math.ceil(ROTATION_BYTES / (sum(self.live_lengths) * self.kv_heads * row_bytes))

    @property
    def launches(self) -> int:
        return max(self.copies, 4)

    @property
    def flops(self) -> int:
        return 2 * sum(self.live_lengths) * self.heads * (self.key_dim + self.value_dim)

    @property
    def name(self) -> str:
        heads = (
            f"MLA {self.heads}" if self.latent else f"{self.heads}/{self.kv_heads} x {self.key_dim}"
        )
        low, high = min(self.lengths), max(self.lengths)
        lengths = f"{len(self.lengths)} x {low}" + (f"..{high}" if low < high else "")
        window = f", window {self.window}" if self.window else ""
        return f"{self.element} {heads}, {lengths}{window}"


def even(batch: int, length: int) -> tuple[int, ...]:
    return (length,) * batch


def mixed(draw: random.Random, batch: int, median: int) -> tuple[int, ...]:
    return tuple(math.ceil(median * draw.lognormvariate(0, 1)) for _ in range(batch))


def mla(heads: int, lengths: tuple[int, ...], element: str = "bf16") -> Shape:
    return Shape(heads, 1, lengths, key_dim=576, element=element, latent=True, page=64)


def standard_shapes() -> list[Shape]:
    draw = random.Random(0)
    return [
        Shape(32, 8, even(64, 8192)),
        Shape(32, 32, even(32, 4096)),
        Shape(16, 1, even(128, 8192)),
        Shape(16, 8, even(1, 131072)),
        Shape(32, 8, even(1, 32768)),
        Shape(8, 1, even(1, 131072)),
        Shape(32, 8, even(1, 1024)),
        Shape(32, 8, even(256, 128)),
        Shape(64, 8, even(256, 8192), key_dim=64, window=128),
        Shape(32, 8, even(64, 8192), element="fp8"),
        Shape(32, 32, even(32, 4096), element="fp8"),
        mla(16, even(128, 8192)),
        mla(16, even(1, 131072)),
        mla(16, even(128, 8192), "fp8"),
        mla(32, even(128, 8192)),
        mla(128, even(128, 8192)),
        Shape(32, 8, mixed(draw, 64, 4096)),
        Shape(32, 8, (65536, 4000, 300, 20)),
        mla(16, mixed(draw, 128, 2500)),
    ]


def random_shapes(count: int, seed: int) -> list[Shape]:
    """Shapes that nothing was tuned to."""
    draw = random.Random(seed)
    shapes = []
    for _ in range(count):
        batch = draw.choice([1, 3, 12, 50, 200])
        length = draw.randint(50_000, 200_000) // batch
        lengths = draw.choice([even(batch, length), mixed(draw, batch, length // 2)])
        element = draw.choice(["bf16", "fp16", "fp8"])
        if draw.random() < 0.2:
            shapes.append(mla(draw.choice([8, 20, 40, 64]), lengths, element))
            continue
        kv_heads = draw.choice([1, 2, 4, 8])
        heads = kv_heads * draw.choice([1, 2, 5, 7, 8, 16])
        key_dim = draw.choice([64, 96, 128, 256])
        shapes.append(Shape(heads, kv_heads, lengths, key_dim, element, draw.choice([0, 0, 1024])))
    return shapes

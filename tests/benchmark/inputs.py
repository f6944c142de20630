"""Seeded inputs for the benchmark, of the sizes that users meet and ten times those."""

import json
import random
import struct
from pathlib import Path

CONFIG = {
    "model_type": "qwen3_moe",
    "num_hidden_layers": 60,
    "hidden_size": 5120,
    "num_attention_heads": 64,
    "num_key_value_heads": 4,
    "head_dim": 128,
    "num_experts": 256,
    "num_experts_per_tok": 8,
    "moe_intermediate_size": 1024,
    "vocab_size": 150000,
    "max_position_embeddings": 131072,
}
LOG_START = """\
INFO 01-01 00:00:00 [core.py:1] Initializing a V1 LLM engine (v0.19.0) with config: \
model='meta-llama/Meta-Llama-3-8B', max_seq_len=8192, tensor_parallel_size=1
INFO 01-01 00:00:01 [runner.py:1] Model loading took 14.96 GiB memory and 3.0 seconds
INFO 01-01 00:00:02 [worker.py:1] Available KV cache memory: 54.00 GiB
INFO 01-01 00:00:02 [utils.py:1] GPU KV cache size: 442,368 tokens
"""
LOG_REQUEST = 'INFO:     127.0.0.1:50000 - "POST /v1/chat/completions HTTP/1.1" 200 OK\n'


def write(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def config(path: Path) -> Path:
    return write(path, json.dumps(CONFIG))


def checkpoint(folder: Path, shards: int) -> Path:
    """With as many tensors in a shard as DeepSeek-V3 has."""
    folder.mkdir()
    config(folder / "config.json")
    weight_map: dict[str, str] = {}
    for shard in range(shards):
        file = f"model-{shard + 1:05}-of-{shards:05}.safetensors"
        names = [f"model.layers.{shard % 60}.mlp.experts.{shard}.{i}.weight" for i in range(560)]
        tensors = {
            name: {"dtype": "BF16", "shape": [1], "data_offsets": [2 * i, 2 * i + 2]}
            for i, name in enumerate(names)
        }
        header = json.dumps(tensors).encode()
        (folder / file).write_bytes(struct.pack("<Q", len(header)) + header + bytes(2 * len(names)))
        weight_map |= dict.fromkeys(names, file)
    write(folder / "model.safetensors.index.json", json.dumps({"weight_map": weight_map}))
    return folder


def gguf(path: Path, vocabulary: int) -> Path:
    """The tokenizer, which has to be walked, is most of a real header."""

    def string(text: str) -> bytes:
        return struct.pack("<Q", len(text)) + text.encode()

    shape = {
        "block_count": 32,
        "context_length": 8192,
        "embedding_length": 4096,
        "attention.head_count": 32,
    }
    keys = [string("general.architecture") + struct.pack("<I", 8) + string("llama")]
    keys += [string(f"llama.{key}") + struct.pack("<II", 4, value) for key, value in shape.items()]
    tokens = b"".join(string(f"token{i}") for i in range(vocabulary))
    keys.append(string("tokenizer.ggml.tokens") + struct.pack("<IIQ", 9, 8, vocabulary) + tokens)
    tensor = string("token_embd.weight") + struct.pack("<IQQIQ", 2, 4096, 1, 1, 0)
    header = b"GGUF" + struct.pack("<IQQ", 3, 1, len(keys)) + b"".join(keys) + tensor
    path.write_bytes(header + bytes(32 + 2 * 4096))
    return path


def trace(path: Path, rows: int) -> Path:
    draw = random.Random(1).lognormvariate
    lines = (f"{i},{1 + int(draw(7, 1.2))},{1 + int(draw(5, 1))}\n" for i in range(rows))
    return write(path, "timestamp,input_tokens,output_tokens\n" + "".join(lines))


def checks(path: Path, count: int) -> Path:
    """Some pass and some fail, which costs a search for the smallest change."""
    rng = random.Random(2)
    models = ["qwen3-14b", "gemma-3-12b", "mistral-nemo-12b", "gpt-oss-20b", "qwen3.5-9b"]
    entries = (
        f"  - name: check-{i}\n    model: {rng.choice(models)}\n"
        f"    gpu: {rng.choice(['h100', 'h200', 'l40s', 'a100-80gb'])}\n"
        f"    context: {rng.randint(1, 32)}k\n"
        f"    require: {{conversations: {rng.randint(1, 40)}}}\n"
        for i in range(count)
    )
    return write(path, "checks:\n" + "".join(entries))


def log(path: Path, requests: int) -> Path:
    return write(path, LOG_START + LOG_REQUEST * requests)

"""Reads `cuobjdump --dump-sass` and fails unless each kernel has the intended instructions.

Results cannot show this: a kernel that spills, or loads a byte at a time, is still right.
"""

import re
import sys
from collections import defaultdict

ATTENTION_KERNELS = 15  # Five forms in three element types.
REQUIRED = {
    "attention_kernel": [r"HMMA\.16816\.F32", r"LDSM\.16\.M88\.4", r"LDSM\.16\.MT88\.4", r"LDGSTS"],
    "merge_kernel": [r"LDG\.E.*\.128"],
    "read_kernel": [r"LDG\.E.*\.128"],
    "fill_kernel": [r"STG\.E.*\.128"],
}
FORBIDDEN = {
    r"(LDL|STL)\b": "spills to local memory",
    r"LDGSTS(?!.*BYPASS.*\.128)": "has an asynchronous copy that is not 16 bytes past L1",
    r"LDG\.E.*\.[US](8|16)\b": "loads less than a word at a time",
}

# For earlier cards the compiler guards every shuffle.
FORBIDDEN_FROM_HOPPER = {r"BRA\.DIV": "has a shuffle that is guarded against a divergent warp"}


def read_kernels(listing: str) -> dict[str, dict[str, set[str]]]:
    """The opcodes of each function of each architecture."""
    kernels: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for section in listing.split("code for ")[1:]:
        architecture = section.split(maxsplit=1)[0]
        for function in section.split("Function : ")[1:]:
            opcodes = re.findall(r"/\*[0-9a-f]{4,}\*/\s+(?:@\S+\s+)?([\w.]+)", function)
            kernels[architecture][function.split(maxsplit=1)[0]] = set(opcodes)
    return kernels


def faults_of(architecture: str, name: str, opcodes: set[str]) -> list[str]:
    def has(pattern: str) -> bool:
        return any(re.match(pattern, opcode) for opcode in opcodes)

    required = [pattern for kind in REQUIRED if kind in name for pattern in REQUIRED[kind]]
    forbidden = dict(FORBIDDEN)
    if int(re.sub(r"\D", "", architecture)) >= 90:
        forbidden |= FORBIDDEN_FROM_HOPPER
        if "ElementE2" in name:  # fp8
            required.append(r"F2FP\.F16\.E4M3")
    missing = [f"lacks {pattern}" for pattern in required if not has(pattern)]
    return missing + [why for pattern, why in forbidden.items() if has(pattern)]


def main() -> int:
    kernels = read_kernels(sys.stdin.read())
    faults = [] if kernels else ["the listing holds no machine code"]
    for architecture, functions in kernels.items():
        for kind in REQUIRED:
            expected = ATTENTION_KERNELS if kind == "attention_kernel" else 1
            found = sum(kind in name for name in functions)
            if found != expected:
                faults.append(f"{architecture} has {found} of {kind}, not {expected}")
        for name, opcodes in functions.items():
            faults += [
                f"{architecture} {name} {why}" for why in faults_of(architecture, name, opcodes)
            ]
    print(
        "\n".join(faults) or f"Disassembly is as designed, with no spills, on {', '.join(kernels)}"
    )
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

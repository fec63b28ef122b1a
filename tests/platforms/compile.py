"""compile.py macos|windows ZIG MAC_TORCH: repeats the commands of a finished build/ for that system, with Zig's Clang.

The system's headers are its own. Those of the other libraries are Debian's, but for LibTorch on macOS.
Zig has none of Apple's frameworks, so Qt goes without OpenGL, which we do not use.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HEADERS = "boost CLI csv.h curl expat*.h fast_float fmt gif_lib.h md4c*.h nlohmann openssl protozero pybind11"
HEADERS += " qcustomplot.h unicode xgboost xlsxwriter* zconf.h zip*.h zlib.h"
TARGETS = {
    "macos": ["-target", "aarch64-macos.14.0", "-DQT_NO_OPENGL", "-DFMT_HEADER_ONLY"],
    # Torch's headers know only MSVC on Windows. The last flag selects what they do there in place of a thread_local.
    "windows": ["-target", "x86_64-windows-gnu", "-DNOMINMAX", "-DWIN32_LEAN_AND_MEAN", "-DC10_IPHONE"],
}
LINKED = re.compile(r"icd_(base|simd|primitives_generic|nn|learners|distill|gpu_check)\.dir")

system, zig, mac_torch = sys.argv[1:]
folder = ROOT / "build-platforms" / system


def link_headers() -> list[str]:
    """/usr/include itself would bring Linux's along."""
    flags = []
    for source in [Path("/usr/include"), *Path("/usr/include").glob(f"{os.uname().machine}-linux-gnu")]:
        links = folder / source.name
        links.mkdir(parents=True, exist_ok=True)
        for header in (found for pattern in HEADERS.split() for found in source.glob(pattern)):
            (links / header.name).unlink(missing_ok=True)
            (links / header.name).symlink_to(header)
        flags += ["-isystem", str(links)]
    return flags


def is_wanted(command: str) -> bool:
    """The tests need Linux, and Linux's Python headers assume a long of 64 bits."""
    unwanted = r"-o tests/(?!.*icd_gpu_check)|-mavx" if system == "macos" else r"-o (tests|python)/"
    return not re.search(unwanted, command)


def compile_one(command: str) -> Path | None:
    if system == "macos":
        command = re.sub(r"/\S+(?<=/torch)(?=/include)", mac_torch, command)
    *flags, _, output, _, source = shlex.split(command)[1:]
    flags = [flag for flag in flags if not re.match(r"-W|-O|-fPIC|-DFMT_SHARED", flag)]
    target = folder / output.replace("/", "_")
    failed = subprocess.call(
        [
            zig,
            "c++",
            *TARGETS[system],
            "-O0",
            "-g0",
            "-w",
            "-ferror-limit=0",
            *flags,
            *headers,
            "-c",
            source,
            "-o",
            target,
        ]
    )
    print("Failed:" if failed else "Compiled:", output, flush=True)
    return None if failed else target


headers = link_headers()
commands = [entry["command"] for entry in json.loads((ROOT / "build/compile_commands.json").read_text())]
with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
    objects = list(pool.map(compile_one, filter(is_wanted, commands)))
if None in objects:
    sys.exit(1)
if system == "macos":
    parts = [each for each in objects if LINKED.search(str(each))]
    libraries = [f"{mac_torch}/lib/lib{name}.dylib" for name in ("torch_cpu", "c10")]
    subprocess.check_call(
        [zig, "c++", *TARGETS[system], "-Wl,-dead_strip", *parts, *libraries, "-o", folder / "icd-gpu-check"]
    )
    print("Linked: icd-gpu-check")

"""Times how long the window takes to come back after a fault.

    python3 scripts/measure_recovery.py PATH/TO/easel [BACKEND]

The clock runs from the moment that the faulting kernel is saved (so it includes compiling it) until
a new process has made its window and said so. The time limit itself is not counted. A bad address is
left out, as it can stall a card's OpenGL; see docs/testing.md.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TIME_LIMIT_S = 1
FAULTS = {
    "trap": "__trap();",
    "time limit": "for (const long long start = clock64(); clock64() - start < 8000000000LL;) continue;",
}


def recovery_s(easel: str, backend: str, fault: str, plugin: Path) -> float:
    kernel = "/* easel\nsize = [1, 1]\n*/\n__global__ void k(float* out) { %s }\n"
    plugin.write_text(kernel % "")
    command = [easel, str(plugin), "--backend", backend, "--timeout", str(TIME_LIMIT_S)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            starts = (line for line in process.stderr or [] if line.startswith("running on"))
            next(starts)
            time.sleep(1)
            plugin.write_text(kernel % fault)
            saved = time.monotonic()
            next(starts)
            return time.monotonic() - saved
        finally:
            process.terminate()


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    backend = sys.argv[2] if len(sys.argv) > 2 else "auto"
    with tempfile.TemporaryDirectory() as folder:
        for name, fault in FAULTS.items():
            allowed = TIME_LIMIT_S if name == "time limit" else 0
            times = [recovery_s(sys.argv[1], backend, fault, Path(folder) / "k.cu") - allowed for _ in range(3)]
            print(f"{name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s", flush=True)


if __name__ == "__main__":
    main()

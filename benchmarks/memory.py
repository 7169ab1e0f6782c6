"""The peak memory of a run on Linux, sampled from /proc."""

import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path


def peak_megabytes(process: subprocess.Popen[bytes]) -> int:
    """Of the process and its children, with each shared page counted once."""
    peak = 0
    while process.poll() is None:
        children = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, check=False).stdout.split()
        peak = max(peak, sum(_kilobytes(int(pid)) for pid in (process.pid, *children)))
        time.sleep(0.01)
    return peak >> 10


def _kilobytes(pid: int) -> int:
    with suppress(OSError):  # it has just ended
        if found := re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M):
            return int(found[1])
    return 0

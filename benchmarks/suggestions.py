"""Every measurement of search and suggestions. Run: python benchmarks/suggestions.py [NAME ...]

Each runs in a process of its own, because some set up a library and load models.
"""

import subprocess
import sys
from pathlib import Path

_NAMES = ("drafting", "findings", "retrieval", "stance")


def main() -> None:
    names = sys.argv[1:] or _NAMES
    if unknown := [name for name in names if name not in _NAMES]:
        raise SystemExit(f"There is no benchmark {unknown[0]!r}. Choose from {', '.join(_NAMES)}.")
    failed = []
    for name in names:
        print(f"== {name}", flush=True)
        script = Path(__file__).with_name(f"{name}.py")
        if subprocess.run([sys.executable, script], check=False).returncode:
            failed.append(name)
    if failed:
        raise SystemExit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()

import sys
from pathlib import Path

# `python -m` puts the current folder first, where a papers.py would hide the app of that name.
if Path.cwd() != Path(__file__).resolve().parents[1] and sys.path[0] == str(Path.cwd()):
    del sys.path[0]

from cruxmap.cli import main

sys.exit(main())

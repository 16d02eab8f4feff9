"""The site's CSS, images and scripts, rewritten to work from a folder."""

import re
from pathlib import Path

from django.conf import settings

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def read(name: str) -> bytes:
    """Browsers refuse modules from file://, so a module becomes one classic script."""
    path: Path = settings.BASE_DIR / "static" / name
    if path.suffix != ".js":
        return path.read_bytes()
    return f'"use strict";\n{{\n{_with_imports(path, set())}}}\n'.encode()


def _with_imports(module: Path, seen: set[Path]) -> str:
    """The modules share one scope, so their top-level names must differ."""
    if module in seen:
        return ""
    seen.add(module)
    source = _EXPORT.sub("", module.read_text(encoding="utf-8"))
    return _IMPORT.sub(lambda m: _with_imports((module.parent / m[1]).resolve(), seen), source)

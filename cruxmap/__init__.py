"""Cruxmap: essays in, a checked reading list and an argument map out.

The public interface is the command line, the REST API, the debate file format and
`cruxmap.client`. The other modules of this package are internal.
"""

from cruxcore import __version__

__all__ = ["__version__"]

"""Cruxmap: essays in, a checked reading list and an argument map out.

The public interface is the command line, the REST API and the debate file format. The modules
of this package are internal unless the documentation names them.
"""

__version__ = "0.1.0"

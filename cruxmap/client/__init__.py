"""A library's papers, claims and links in Python, through the REST API of a running server.

The names in `__all__` are public and stay compatible. The modules of this package are not.
"""

from cruxmap.client.client import Client, Picture
from cruxmap.client.connection import ClientError

__all__ = ["Client", "ClientError", "Picture"]

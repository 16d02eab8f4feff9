"""The guard is called as a function: no test aims a real socket at another host."""

import pytest

from tests.support.network import guard


@pytest.mark.parametrize(
    ("event", "arguments"),
    [("socket.connect", (None, ("192.0.2.1", 80))), ("socket.getaddrinfo", ("example.org", 443))],
)
def test_other_hosts_are_refused(event, arguments):
    with pytest.raises(RuntimeError, match="not loopback"):
        guard(event, arguments)

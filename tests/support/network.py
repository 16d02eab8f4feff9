"""Tests may connect to loopback and nowhere else. The guard refuses before anything is sent."""

import ipaddress
import socket
import sys


def is_loopback(host):
    if isinstance(host, bytes):
        host = host.decode()
    try:
        return host in (None, "", "localhost") or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def guard(event, args):
    if event in ("socket.connect", "socket.sendto") and isinstance(args[1], tuple):
        host = args[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = args[0]
    else:
        return
    if not is_loopback(host):
        # Not an OSError, which the product would take for an outage and carry on.
        raise RuntimeError(f"A test tried to reach {host}, which is not loopback.")


sys.addaudithook(guard)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]

"""A test that lacks a server or a program is skipped with the reason, except in CI."""

import os
import shutil

import pytest


def missing(what):
    if os.environ.get("CRUXMAP_TEST_REQUIRE_ALL"):
        pytest.fail(f"{what}, and this run may skip nothing for that", pytrace=False)
    pytest.skip(what)


def program(*names):
    """The path of the first of these programs that is installed."""
    found = next(filter(None, map(shutil.which, names)), None)
    return found or missing(f"{names[0]} is not installed")


def server(name):
    variable = f"CRUXMAP_TEST_{name}_URL"
    return os.environ.get(variable) or missing(f"{variable} names no server")

"""`token`, `invite` and `reset-password`."""

from argparse import Namespace

from cruxmap.accounts import tokens


def token(options: Namespace) -> None:
    print(tokens.issue(tokens.owner(), "Command line"))

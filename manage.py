#!/usr/bin/env python3
"""Django's own commands, for developers and operators. Users have the `cruxmap` command."""

from django.core.management import execute_from_command_line

from cruxmap.startup import load_django

if __name__ == "__main__":
    load_django()
    execute_from_command_line()

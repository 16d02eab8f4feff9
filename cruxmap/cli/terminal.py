"""Results go to standard output; progress and messages go to standard error."""

import json
import shutil
import sys


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))


class StatusLine:
    """One line that is rewritten on a terminal, and a line for each change in a log."""

    def __init__(self) -> None:
        self._shown = ""

    def show(self, counter: str, activity: str) -> None:
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            line = f"{counter} {activity}"[:width]
            print(f"\r{line:{width}}\r", end="", file=sys.stderr, flush=True)
        elif activity and activity != self._shown:
            say(f"{counter} {activity}")
        self._shown = activity

    def clear(self) -> None:
        self.show("", "")


def say_left_out(sentences: list[str]) -> None:
    for sentence in sentences:
        say(f"Left out: {sentence}")
    if sentences:
        say("--include-private puts these in.")

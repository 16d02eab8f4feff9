"""Results go to standard output; progress and messages go to standard error."""

import json
import sys


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))


class StatusLine:
    """One line that is rewritten on a terminal, and a line for each change in a log."""

    def __init__(self) -> None:
        # Slow to import, and most commands show no progress.
        from tqdm import tqdm

        self._shown = ""
        # `disable=None` turns it off unless standard error is a terminal.
        self._bar = tqdm(bar_format="{desc}", dynamic_ncols=True, leave=False, disable=None)

    def show(self, counter: str, activity: str) -> None:
        if not self._bar.disable:
            self._bar.set_description_str(f"{counter} {activity}")
        elif activity and activity != self._shown:
            say(f"{counter} {activity}")
        self._shown = activity

    def close(self) -> None:
        self._bar.close()


def say_left_out(sentences: list[str]) -> None:
    for sentence in sentences:
        say(f"Left out: {sentence}")
    if sentences:
        say("--include-private puts these in.")

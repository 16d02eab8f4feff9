"""`cruxmap models`: download the models, and check that they run."""

from argparse import Namespace

from django.conf import settings

from claims.search import reindexing
from cruxcore import environment
from cruxcore.errors import CruxmapError
from cruxcore.inference import availability, downloading, stance
from cruxmap.cli.terminal import say


def models(options: Namespace) -> None:
    if availability.is_off() or not availability.has_libraries():
        raise CruxmapError(availability.advice())
    # A folder that the user names is theirs to fill.
    if not environment.text("MODELS"):
        for model in availability.MODELS:
            if options.again or not model.is_usable():
                _download(model, options.again)
    # A damaged file should fail here, and not later in a job.
    stance.judge("The models run.", "Both models were loaded.")
    for model in availability.MODELS:
        print(f"{model.name}\t{model.folder()}")
    reindexing.catch_up()
    say("The models are ready.")


def _download(model: availability.Model, again: bool) -> None:
    if settings.OFFLINE:
        raise CruxmapError(f"{model.name} cannot be downloaded while CRUXMAP_OFFLINE is set.")
    say(f"Downloading {model.name} ({model.megabytes} MB).")
    downloading.download(model, again=again)

from django.apps import AppConfig

from cruxmap.history import long_lists


class HistoryConfig(AppConfig):
    name = "cruxmap.history"

    def ready(self) -> None:
        long_lists.allow()

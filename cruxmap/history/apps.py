from django.apps import AppConfig

from cruxmap.history import lookups


class HistoryConfig(AppConfig):
    name = "cruxmap.history"

    def ready(self) -> None:
        lookups.register()

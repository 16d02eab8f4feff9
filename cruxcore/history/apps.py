from django.apps import AppConfig

from cruxcore.history import lookups


class HistoryConfig(AppConfig):
    name = "cruxcore.history"

    def ready(self) -> None:
        lookups.register()

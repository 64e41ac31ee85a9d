from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class Hexsite(AppConfig):
    name = "hexsite"

    def ready(self) -> None:
        """An app registers its settings by declaring them."""
        autodiscover_modules("settings")

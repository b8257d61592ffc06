from django.apps import AppConfig


class CorporaConfig(AppConfig):
    name = "corpora"

    def ready(self) -> None:
        """Connects what listens for deactivated accounts."""
        import corpora.projects  # noqa: F401

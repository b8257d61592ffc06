from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        """Connects what listens to the announcements of the core and of `corpora`."""
        import annotation.core.departures
        import annotation.reports.recall.reopening  # noqa: F401

from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        """Connects the features that listen to what the core announces."""
        import annotation.reports.recall.reopening  # noqa: F401

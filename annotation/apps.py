from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        """Connects what listens to the announcements of the core and of `corpora`."""
        import annotation.core.departures
        import annotation.exports.releases.exposure
        import annotation.exports.releases.withdrawing
        import annotation.reports.recall.reopening
        import annotation.review.outcomes
        import annotation.review.regrouping  # noqa: F401

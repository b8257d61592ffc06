from django.apps import AppConfig
from django.db.models import CharField, TextField

from common.any_case import ContainsInAnyCase


class CorporaConfig(AppConfig):
    name = "corpora"

    def ready(self) -> None:
        """Connects what listens for deactivated accounts, and makes `icontains` know every script."""
        import corpora.projects  # noqa: F401

        for field in (CharField, TextField):
            field.register_lookup(ContainsInAnyCase)

"""What every page shares: how forms are drawn, and what templates know of the installation."""

from django.conf import settings
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def installation(request: HttpRequest) -> dict[str, bool]:
    return {"demo": settings.DEMO, "shared": bool(settings.NETWORK_URL)}

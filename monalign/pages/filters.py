from django import template
from django.utils.translation import gettext as _

from common.wording import percent_down, percent_up

register = template.Library()
register.filter(percent_down)
register.filter(percent_up)


@register.filter
def shortened(text: str, length: int = 400) -> str:
    """As `truncatechars`, which is slow enough to show in a table of passages."""
    return text if len(text) <= length else text[:length] + "…"


@register.filter
def percent(share: float, decimals: int = 0) -> str:
    return f"{share:.{decimals}%}"


@register.filter
def duration(seconds: float) -> str:
    if seconds < 10:
        return _("%.2g s") % seconds
    if seconds < 90:
        return _("%d s") % round(seconds)
    if seconds < 90 * 60:
        return _("%d min") % round(seconds / 60)
    return _("%s h") % f"{seconds / 3600:,.1f}"


@register.filter
def named_in(code: str, names: dict[str, str]) -> str:
    return names.get(code, code)

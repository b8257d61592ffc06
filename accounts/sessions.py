"""Django's sessions in the database, with the query that every request makes prepared."""

from datetime import datetime

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from common.prepared import prepared


@prepared
def _live_session(key: str, now: datetime) -> QuerySet[Session, str]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).values_list("session_data", flat=True)


# The class's name is a part of what signs a session.
class SessionStore(db.SessionStore):
    def load(self) -> dict:
        stored = _live_session(self.session_key or "", timezone.now()).first()
        return super().load() if stored is None else self.decode(stored)

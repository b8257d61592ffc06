"""The jobs that this app runs."""

from common.errors import InputError
from jobs.registry import Urgency, register
from summarizer import running

register("summarize", running.run_summary_job, explained=(InputError,), urgency=Urgency.LOW)
register("summarize-topics", running.run_topics, explained=(InputError,), urgency=Urgency.LOW)

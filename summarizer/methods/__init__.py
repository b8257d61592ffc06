"""Extractive summaries of several documents, as plain functions that need no Django.

The models import this package, so it leaves out `pipeline` and `background`, which load scipy and numpy.
"""

from summarizer.methods.results import Summary, TopicResult
from summarizer.methods.settings import METHODS, UNITS, Settings

__all__ = ["METHODS", "UNITS", "Settings", "Summary", "TopicResult"]

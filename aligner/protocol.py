"""The settings with which Shrestha, Jacquin and Daille chose the pairs of their news paragraphs."""

PAPER_THRESHOLD = 0.3
# "More than 10 content words."
PAPER_MIN_WORDS = 11

"""A check of recall by passage: someone reads random passages, each against a list of its candidates.

docs/reference/recall.md describes the method. `plan` gives each pair its chance of being shown, `forecasts`
says what a size can prove, and `drawing` draws the lists. `estimates` and `automatic` turn what was found
into a result; exports import those two, so they must not load the ranking.
"""

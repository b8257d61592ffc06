"""The rules of judging. Only this package writes a pair's state, and it calls no feature.

Three modules answer questions: `eligibility` (who may be asked), `results` (who may see) and `finality`
(what can no longer change). The others record what happened, and each ends by calling `settling.settle`.
"""

"""What a screener's answer adds to a pair's log-odds, until labels say otherwise. Both are guesses."""

# A keep says little: in the SVSM paper, 144 of 3,418 kept pairs were aligned.
KEPT = 0.5
# About 1 alignment in 20 is taken to be dropped.
DROPPED = -3.0

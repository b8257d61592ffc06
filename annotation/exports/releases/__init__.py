"""Named states of the results, whose files never change."""

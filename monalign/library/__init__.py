"""What `import monalign` offers.

Each job has a public function, which checks a caller's values and returns a list. It does the work through
a function beside it, which the command calls too. That one gives its records one at a time, so that the
command need not hold them all.
"""

"""Grades Python exercises with hidden property tests, in a confined worker."""

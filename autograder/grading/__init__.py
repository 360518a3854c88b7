"""From a Submission to a Result."""

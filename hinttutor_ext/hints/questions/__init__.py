"""Questions that have an answer in the record of the student's run."""

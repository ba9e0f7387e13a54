"""Runs versions of the program against the checks. Only ever used inside the confined process."""

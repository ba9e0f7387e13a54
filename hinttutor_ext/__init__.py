"""A debugging tutor for Jupyter that asks questions and never gives the answer."""

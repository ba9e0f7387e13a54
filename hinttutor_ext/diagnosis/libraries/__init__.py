"""One file for each library that the tutor knows, with a `LIBRARY` whose parts `library.py` describes."""

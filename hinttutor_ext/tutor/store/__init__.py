"""One SQLite file of events, which several kernels may share."""

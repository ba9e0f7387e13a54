"""A class on JupyterHub: the service, its client and the instructor pages."""

"""Runs the pure-Python proxy, whatever a program of the same name on the PATH is."""

import sys

COMMAND = [sys.executable, "-P", "-m", __name__, "--proxy-timeout=600000"]
"""Left to itself, it gives up on a request after 20 seconds."""
_OPEN_REQUESTS = 500
"""Left to itself, it passes on ten at a time."""

if __name__ == "__main__":
    from configurable_http_proxy.cli import main
    from tornado.httpclient import AsyncHTTPClient

    AsyncHTTPClient.configure(None, max_clients=_OPEN_REQUESTS)
    main()

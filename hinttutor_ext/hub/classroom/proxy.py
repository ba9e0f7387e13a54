"""Runs the pure-Python proxy, whatever a program of the same name on the PATH is."""

import sys
import urllib.parse
from functools import partial

COMMAND = [sys.executable, "-P", "-m", __name__, "--proxy-timeout=600000"]
"""Left to itself, it gives up on a request after 20 seconds."""
_OPEN_REQUESTS = 500
"""Left to itself, it passes on ten at a time."""

if __name__ == "__main__":
    from configurable_http_proxy.cli import main
    from tornado.httpclient import AsyncHTTPClient

    AsyncHTTPClient.configure(None, max_clients=_OPEN_REQUESTS)
    # It quotes each path anew. A server whose user has an email address as a name knows only the plain `@`.
    urllib.parse.quote = partial(urllib.parse.quote, safe="/@")
    main()

"""Recognises a check that compares a hash of the answer, so as not to give the answer away."""

import re

_HASHING = re.compile(
    r"""hashlib|hexdigest|\b(sha\d+|md5|_?hash\w*)\(.*["'][\da-f]{8,}["']|["'][\da-f]{32,}["']"""
)


def is_hashed(code: str) -> bool:
    return bool(_HASHING.search(code))

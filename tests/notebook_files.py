"""Small notebooks for tests, as Jupyter would save them."""

import json
from textwrap import dedent


def cell(source, kind="code", output=None, **metadata):
    outputs = [{"output_type": "execute_result", "data": {"text/plain": [output]}}] if output else []
    lines = dedent(source).strip("\n").splitlines(keepends=True)
    return {"cell_type": kind, "source": lines, "metadata": metadata, "outputs": outputs}


def answer(source, name="cell-1a"):
    return cell(source, nbgrader={"solution": True, "grade": False, "grade_id": name})


def graded(source):
    return cell(source, nbgrader={"solution": False, "grade": True, "grade_id": "cell-2b"})


def notebook_bytes(*cells, **metadata):
    cells = [cell(one) if isinstance(one, str) else one for one in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": metadata, "cells": cells}).encode()


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
    return folder

"""A coroutine that is called and never awaited."""

import ast
from collections.abc import Iterator

from hinttutor_ext.diagnosis.code.listing import Listing, own
from hinttutor_ext.diagnosis.code.names import assigns, called_name, reads
from hinttutor_ext.diagnosis.findings import Finding
from hinttutor_ext.notebook.names import root_name

_TAKE_COROUTINES = {
    "run",
    "gather",
    "create_task",
    "ensure_future",
    "wait_for",
    "run_until_complete",
    "append",
}


def find(listing: Listing) -> Iterator[Finding]:
    coroutines = {
        function.name for function in listing.find(ast.AsyncFunctionDef) if not own(function, ast.Yield)
    }
    for call in listing.find(ast.Call):
        is_library = root_name(call.func) == "asyncio" and called_name(call) in (
            "sleep",
            "gather",
            "wait_for",
        )
        if not is_library and called_name(call) not in coroutines:
            continue
        parent = listing.parent[call]
        if isinstance(parent, ast.Await) or called_name(parent) in _TAKE_COROUTINES:
            continue
        if not _is_awaited_later(listing, call):
            yield Finding("missing_await", call, 0.9)


def _is_awaited_later(listing: Listing, call: ast.Call) -> bool:
    statement = listing.statement(call)
    awaited = own(listing.scope(call), ast.Await)
    is_gathered = any(called_name(outer) in _TAKE_COROUTINES for outer in listing.ancestors(call))
    return is_gathered or any(set(assigns(statement)) & set(reads(node)) for node in awaited)

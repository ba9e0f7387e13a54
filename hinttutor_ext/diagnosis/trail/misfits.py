"""Finds why an operation did not fit the file, the function or the kind of value that it was given."""

import ast
import inspect
import re
import sys
from difflib import get_close_matches
from pathlib import Path

from hinttutor_ext.diagnosis.code.listing import own, within
from hinttutor_ext.diagnosis.code.names import (
    called_name,
    defined_functions,
    parameters,
    receiver,
    value_returns,
)
from hinttutor_ext.diagnosis.library import meaning_of, nicknames
from hinttutor_ext.diagnosis.suspects import Suspect
from hinttutor_ext.diagnosis.trail import contents
from hinttutor_ext.diagnosis.trail.crash import Crash, is_data
from hinttutor_ext.diagnosis.trail.lineage import Link
from hinttutor_ext.diagnosis.trail.slips import is_done_for_its_effect
from hinttutor_ext.diagnosis.trials.installed import is_from_a_library
from hinttutor_ext.notebook.names import bound_by

_CLOSE = 0.75


def failed_import(crash: Crash) -> Suspect | None:
    is_import = isinstance(crash.node, ast.Import | ast.ImportFrom)
    return crash.here("missing_import") if is_import and isinstance(crash.error, ImportError) else None


def missing_file(crash: Crash) -> Suspect | None:
    if not crash.says("^(FileNotFound|IsADirectory|NotADirectory)Error|^OSError.*(not found|Invalid arg)"):
        return None
    paths = [
        link for link in crash.operands if link.seen.type is str or hasattr(link.seen.type, "__fspath__")
    ]
    path = next((link for link in paths if crash.mentions(str(link.seen.value))), None)
    if path is None:
        return crash.here("missing_file", "rule")
    step = crash.lineage.unnamed(path)
    if isinstance(step.node, ast.For):
        step = crash.lineage.unnamed(next(iter(crash.lineage.inputs(step)), step))
    folder = str(Path(path.seen.value).parent)
    for part in crash.lineage.history(step) if not Path(folder).is_dir() else ():
        if isinstance(part.node, ast.Constant) and str(Path(str(part.node.value))) == folder:
            step = part
    return crash.between(step, crash.lineage.history(step), "missing_file", sought=str(path.seen.value))


def unreadable_file(crash: Crash) -> Suspect | None:
    is_a_read = crash.node is not None and meaning_of(crash.node) == "misread_file"
    return crash.here("misread_file") if is_a_read and crash.says("^(?!Type|Name)") else None


def nothing(crash: Crash) -> Suspect | None:
    """A `None` that came from a method which works in place, or from a function that returns nothing."""
    for link in crash.operands if crash.says("NoneType|None") else ():
        if link.sketch.kind == "nothing":
            made = crash.lineage.unnamed(link).node
            if receiver(made) and is_done_for_its_effect(made, crash.listing):
                return crash.blame(made, "in_place_result")
            function = defined_functions(crash.listing).get(called_name(made) or "")
            if function and not value_returns(function):
                last = function.body[-1]
                is_printed = called_name(getattr(last, "value", last)) == "print"
                return crash.between(last, [made], "print_for_return" if is_printed else "missing_return")
    return None


def stray_comma(crash: Crash) -> Suspect | None:
    """A value that a comma has made a tuple: at the end of its line, or among the digits of a number."""
    for link in crash.operands if crash.mentions("tuple") else ():
        made = crash.lineage.unnamed(link).node
        if isinstance(made, ast.Tuple) and crash.listing.of(made).endswith(","):
            return crash.blame(made, "type_mismatch")
        if isinstance(made, ast.Tuple) and re.fullmatch(r"\d+(,\d+)+(\.\d+)?", crash.listing.of(made)):
            return crash.between(made, (), "type_mismatch", "comma_in_a_number")
    return None


def refused_text(crash: Crash) -> Suspect | None:
    """A text that the error quotes or ends with, typed on another line than the one that raised."""
    if crash.node is None or not crash.says("^(Value|Type|InvalidParameter)Error"):
        return None
    crashed = crash.listing.statement(crash.node)
    message = str(crash.error)
    for quoted in re.findall(r"'([^']+)'", message)[:1] or re.findall(r": (\w+)$", message):
        typed = crash.literal(quoted)
        if typed and crash.listing.statement(typed) is not crashed and not crash.says("convert|literal"):
            return crash.blame(typed, "wrong_arguments", "rule", quoted)
    return None


def unfit_format(crash: Crash) -> Suspect | None:
    """A format for dates that the dates do not have."""
    quoted = re.search(r"""match format ['"]([^'"]+)""", str(crash.error))
    typed = crash.literal(quoted[1]) if quoted else None
    return crash.blame(typed, "wrong_value", "rule") if typed else None


def not_called(crash: Crash) -> Suspect | None:
    """A method that was never called, or a class of which no object was made."""
    for position, link in enumerate(crash.operands if crash.says("^(Type|Attribute|Value)Error") else ()):
        step = crash.lineage.unnamed(link)
        if not isinstance(step.node, ast.Attribute | ast.Name | ast.stmt):
            continue
        if link.sketch.kind == "function" and crash.says("function|method"):
            if isinstance(step.node, ast.Attribute):
                return crash.blame(step, "missing_call")
        elif link.sketch.kind == "class" and position == 0 and _needs_an_object(crash, link):
            named = (e for e in (link, *crash.lineage.history(link)) if isinstance(e.node, ast.Name))
            return crash.blame([link, *named][-1], "missing_call")
    return None


def _needs_an_object(crash: Crash, owner: Link) -> bool:
    if not isinstance(crash.node, ast.Call) or not isinstance(crash.node.func, ast.Attribute):
        return False
    given = next(iter(crash.node.args), None)
    is_given_one = given is not None and isinstance(crash.trail.value(given), owner.seen.value)
    method = inspect.getattr_static(owner.seen.value, crash.node.func.attr, None)
    return inspect.isfunction(method) and not is_given_one


def not_callable(crash: Crash) -> Suspect | None:
    if not isinstance(crash.node, ast.Call) or not crash.says("object is not callable"):
        return None
    callee = crash.listing.of(crash.node.func)
    owner = crash.lineage.link(receiver(crash.node) or crash.node.func)
    if owner and owner.sketch.kind == "module" and (suspect := _wrong_module(crash, owner, "__call__")):
        return suspect
    for statement in reversed(crash.listing.find(ast.Assign)):
        is_target = statement in crash.trail.after and callee in map(crash.listing.of, statement.targets)
        if is_target and (
            isinstance(crash.node.func, ast.Attribute) or callee in vars(sys.modules["builtins"])
        ):
            return crash.blame(statement, "shadowed_name", sought=callee)
    for store in crash.listing.find(ast.Attribute):
        is_a_method = store.attr == called_name(crash.node) and store.attr in defined_functions(crash.listing)
        if is_a_method and isinstance(store.ctx, ast.Store):
            return crash.blame(crash.listing.statement(store), "shadowed_name", sought=store.attr)
    is_of_a_library = isinstance(crash.node.func, ast.Attribute) and is_from_a_library(
        crash.trail.value(crash.node.func.value)
    )
    is_known = is_of_a_library or crash.trail.sketch(crash.node.func).is_data
    return crash.here("type_mismatch", sought=callee) if is_known else None


def unfit_call(crash: Crash) -> Suspect | None:
    """A call that does not fit the function's own signature."""
    call = crash.node
    if not isinstance(call, ast.Call) or not crash.says("^(Type|Attribute)Error"):
        return None
    callee = crash.trail.value(call.func)
    for keyword in call.keywords if is_from_a_library(callee) else ():
        if keyword.arg and crash.says(f"(keyword|argument|property).* '{keyword.arg}'"):
            return crash.here("wrong_arguments", sought=keyword.arg)
    if _fits(callee, call) and not crash.says("takes 0 positional"):  # Such a method has no signature.
        return None
    if is_from_a_library(callee):
        return crash.here("wrong_arguments")
    if inspect.isfunction(callee) and not call.args and _is_handed_over(crash, call):
        return crash.here("missing_call")
    return _misspelt_constructor(crash, callee) or _unfit_definition(crash, call, callee)


def _unfit_definition(crash: Crash, call: ast.Call, callee: object) -> Suspect | None:
    """A call of the student's own function. A method with no `self` is the definition's slip."""
    function = defined_functions(crash.listing).get(getattr(callee, "__name__", ""))
    if function is None or not crash.mentions(function.name):
        return None
    if inspect.ismethod(callee) and parameters(function)[:1] not in (["self"], ["cls"]):
        return crash.between(function, [call], "missing_self")
    return crash.between(call, [function], "wrong_arguments")


def _fits(callee: object, call: ast.Call) -> bool:
    keywords = [keyword.arg for keyword in call.keywords]
    if None in keywords or any(isinstance(argument, ast.Starred) for argument in call.args):
        return True
    try:
        signature = inspect.signature(callee)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return True
    try:
        signature.bind(*call.args, **dict.fromkeys(map(str, keywords)))
    except TypeError:
        return False
    return True


def _is_handed_over(crash: Crash, call: ast.Call) -> bool:
    outer = crash.listing.parent[call]
    return isinstance(outer, ast.Call) and is_from_a_library(crash.trail.value(outer.func))


def _misspelt_constructor(crash: Crash, callee: object) -> Suspect | None:
    if not isinstance(callee, type) or "__init__" in vars(callee):
        return None
    for owner in crash.listing.find(ast.ClassDef):
        for method in own(owner, ast.FunctionDef) if owner.name == callee.__name__ else ():
            if get_close_matches(method.name.strip("_").lower(), ["init"], 1, _CLOSE):
                return crash.blame(method, "method_name", sought=method.name)
    return None


def many_truths(crash: Crash) -> Suspect | None:
    """A whole column where Python needs one truth value."""
    if crash.node is None or not crash.says("truth value of|'r(and|or)_'|bitwise_(and|or)|for [&|]:"):
        return None
    statement = crash.listing.statement(crash.node)
    is_in_a_function = crash.listing.function(statement) is not None
    joins = [*within(statement, ast.BoolOp, ast.Not), *within(statement, ast.BitAnd, ast.BitOr)]
    if not any(crash.trail.sketch(node).is_data for node in within(statement, ast.expr)):
        return None
    is_here = not is_in_a_function and (bool(joins) or isinstance(crash.node, ast.expr))
    return crash.here("row_filter", "observed" if is_here else "rule")


def missing_attribute(crash: Crash) -> Suspect | None:
    if not isinstance(crash.error, AttributeError) or not isinstance(crash.node, ast.Attribute):
        return None
    name, owner = crash.node.attr, next(iter(crash.operands), None)
    if owner is None or hasattr(owner.seen.type, name):
        return None
    if owner.sketch.kind == "module" and (suspect := _wrong_module(crash, owner, name)):
        return suspect
    step = crash.lineage.unnamed(owner)
    items = owner.seen.value if owner.seen.type is tuple else contents.first_values(owner.seen.value)
    if any(is_from_a_library(item) and hasattr(item, name) for item in items if not hasattr(item, "dtype")):
        pattern = "shape_mismatch" if owner.sketch.kind == "array" else "type_mismatch"
        return crash.blame(step if owner.seen.type is tuple else crash.node, pattern, sought=name)
    if is_data(owner) and owner.sketch.shape[1:] == (1,) and _columns_have(owner, name):
        return crash.blame(step, "shape_mismatch", sought=name)
    is_library = is_from_a_library(owner.seen.value) or is_data(owner)
    for earlier in crash.lineage.nearest(crash.lineage.inputs(step), is_data):
        if hasattr(earlier.seen.type, name):
            return crash.blame(step, "type_mismatch", "rule", name)
    if is_library and not name.endswith("_") and _has_one_like(owner, name):
        return crash.here("wrong_name", sought=name)
    return None


def _wrong_module(crash: Crash, module: Link, sought: str) -> Suspect | None:
    """An import that gave a well-known short name to another module, or brought in a class's namesake."""
    nickname = getattr(module.node, "id", "")
    is_taken_for_its_part = hasattr(getattr(module.seen.value, nickname, None), sought)
    is_another = nicknames().get(nickname, module.seen.value.__name__) != module.seen.value.__name__
    if not (is_another or is_taken_for_its_part):
        return None
    imports: list[ast.Import | ast.ImportFrom] = crash.listing.find(ast.Import, ast.ImportFrom)
    statement = next((one for one in reversed(imports) if nickname in bound_by(one)), None)
    return crash.between(statement, [module], "missing_import", sought=nickname)


def _columns_have(table: Link, name: str) -> bool:
    return hasattr(contents.column_of(table.seen.value, next(iter(table.sketch.columns), None)), name)


def _has_one_like(owner: Link, name: str) -> bool:
    offered = dir(owner.seen.type if is_data(owner) else owner.seen.value)
    is_part = any(other.endswith(f"_{name}") or other.startswith(f"{name}_") for other in offered)
    return is_part or bool(get_close_matches(name.lower(), map(str.lower, offered), 1, _CLOSE))

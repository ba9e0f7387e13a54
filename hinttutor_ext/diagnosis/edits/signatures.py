"""Another way to call a library's function, taken from its own signature and docstring."""

import ast
import inspect
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from itertools import combinations

from hinttutor_ext.diagnosis.code.patches import Patch
from hinttutor_ext.diagnosis.context import Edit
from hinttutor_ext.diagnosis.costs import Rows
from hinttutor_ext.diagnosis.data_context import DataContext
from hinttutor_ext.diagnosis.library import Option, library_of, meaning_of
from hinttutor_ext.diagnosis.trials.installed import package_of

COST = Rows("signatures")

Parameters = Mapping[str, inspect.Parameter]

_UNLISTED = Option("wrong_arguments", cost=COST.unlisted_option)
_MOST_CHOICES = 7


def propose_for_data(context: DataContext) -> Iterator[Edit]:
    for call, callee in context.library_calls():
        parameters = _parameters(callee)
        yield from _options(context, call, callee, parameters)
        yield from _keywords(context, call, parameters)
        yield from _positions(context, call, parameters)


def _parameters(callee: object) -> Parameters:
    try:
        return inspect.signature(callee).parameters  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return {}


def _options(context: DataContext, call: ast.Call, callee: object, parameters: Parameters) -> Iterator[Edit]:
    known, manual = library_of(package_of(callee)).options, inspect.getdoc(callee) or ""
    by_position = dict(zip(_positional(parameters), call.args, strict=False))
    given = by_position | {word.arg: word.value for word in call.keywords if word.arg}
    described = re.findall(r"(\w+)=", manual.partition("\n\n")[0]) if not parameters else []
    for name in dict.fromkeys([*parameters, *described, *given]):
        option, parameter = known.get(name, _UNLISTED), parameters.get(name)
        now = context.value(given[name]) if name in given else getattr(parameter, "default", None)
        is_typed = isinstance(given.get(name), ast.Constant | ast.UnaryOp)
        if (option is _UNLISTED and not is_typed) or (name in given and not is_typed):
            continue
        values = (
            [repr(not now)] if isinstance(now, bool) else [*option.values, *_choices(name, parameter, manual)]
        )
        cost = option.cost - COST.typed_by_the_student * is_typed
        for value in [value for value in dict.fromkeys(values) if value != repr(now)][:_MOST_CHOICES]:
            patch = (
                context.patch.replace(given[name], value)
                if is_typed
                else context.with_keyword(call, name, value)
            )
            if name != "inplace":
                yield context.edit(option.pattern or meaning_of(call) or "wrong_arguments", cost, call, patch)
            elif now and not isinstance(context.listing.parent[call], ast.Expr):
                yield context.edit("in_place_result", COST.not_in_place, call, patch)


def _positional(parameters: Parameters) -> list[str]:
    return [name for name, one in parameters.items() if one.kind <= one.POSITIONAL_OR_KEYWORD]


def _choices(name: str, parameter: inspect.Parameter | None, manual: str) -> list[str]:
    """The texts that its annotation or a numpydoc line such as `how : {'left', 'right'}` allows."""
    listed = re.search(rf"^\s*{re.escape(name)} ?: \{{(.*?)\}}", manual, re.MULTILINE | re.DOTALL)
    annotation = str(parameter.annotation) if parameter else ""
    source = listed[1] if listed else annotation if "Literal" in annotation else ""
    return [repr(choice) for choice in re.findall(r"""['"]([\w-]+)['"]""", source)] if name != "axis" else []


def _keywords(context: DataContext, call: ast.Call, parameters: Parameters) -> Iterator[Edit]:
    """A keyword that the function does not have, or the twin of the one that was meant."""
    typed, arguments = [word.arg for word in call.keywords], context.arguments(call)
    free = [
        name
        for name in parameters
        if name not in typed and name not in _positional(parameters)[: len(call.args)]
    ]
    for position, word in enumerate(call.keywords, len(call.args)):
        name = word.arg or ""
        is_refused = context.has_raised(call) and name not in parameters
        start = context.listing.span(word)[0]  # type: ignore[arg-type]
        for other in get_close_matches(name, free, 3, 0.5 if is_refused else 0.62):
            patch = Patch(start, start + len(name), other)
            yield context.edit(
                "wrong_arguments",
                COST.refused_keyword_respelt if is_refused else COST.other_keyword,
                call,
                patch,
            )
        without = context.with_arguments(call, arguments[:position] + arguments[position + 1 :])
        yield context.edit(
            meaning_of(call) or "wrong_arguments",
            COST.refused_keyword_dropped if is_refused else COST.keyword_dropped,
            call,
            without,
        )
    for first, second in combinations([word.value for word in call.keywords[:4]], 2):
        if context.sketch(first).type == context.sketch(second).type:
            yield context.exchange("wrong_arguments", COST.exchanged, call, first, second)


def _positions(context: DataContext, call: ast.Call, parameters: Parameters) -> Iterator[Edit]:
    """Arguments that belong in one list, that need their names, or that are the wrong way round."""
    arguments, count = context.arguments(call), len(call.args)
    for one, other in combinations(call.args[:4], 2):
        yield context.exchange(meaning_of(call) or "wrong_arguments", COST.exchanged, call, one, other)
    if not context.has_raised(call):
        return
    for size in range(2, count + 1):
        joined = [f"[{', '.join(arguments[:size])}]", *arguments[size:]]
        is_alike = len({context.sketch(argument).type for argument in call.args[:size]}) == 1
        yield context.edit(
            "wrong_arguments",
            COST.alike_into_list if is_alike else COST.into_list,
            call,
            context.with_arguments(call, joined),
        )
    typed = {word.arg for word in call.keywords}
    names = [n for n, one in parameters.items() if n not in typed and one.kind is not one.VAR_POSITIONAL]
    for kept in range(count if count <= len(names) and context.raised("TypeError") else 0):
        named = [f"{name}={text}" for name, text in zip(names[kept:], arguments[kept:count], strict=False)]
        patch = context.with_arguments(call, [*arguments[:kept], *named, *arguments[count:]])
        yield context.edit("wrong_arguments", COST.named, call, patch)
    for argument in call.args:
        if isinstance(context.value(argument), float):
            yield context.wrap("type_mismatch", COST.whole_number, argument, "int({})")
        if isinstance(argument, ast.Call) and callable(context.value(argument.func)):
            yield context.replace("missing_call", COST.not_called, argument, context.text(argument.func))

"""The hidden element through which a panel speaks to the lab extension (labextension/src/beacon.ts)."""

from html import escape

import msgspec

from hinttutor_ext.tutor.records import Standing


def beacon(standing: Standing) -> str:
    """`data-fixed` differs after each post-mortem, so that the element is made anew and is heard again."""
    mark = escape(msgspec.json.encode(standing.mark).decode())
    fixed = standing.explanation.id if standing.explanation else "unexplained" * standing.asks_why
    return f'<hinttutor-beacon data-mark="{mark}" data-fixed="{fixed}"></hinttutor-beacon>'

"""How a model fared over many hints, for `hinttutor evaluate`."""

from collections.abc import Iterable
from statistics import fmean

from hinttutor_ext.hints.models.advice import STAGES, Advice


def summarise(advice: Iterable[Advice]) -> dict[str, float]:
    """Over the hints that the model was asked for. A figure with nothing to count is left out."""
    asked = [one for one in advice if one.seconds_by_stage]
    samples: dict[str, list[float]] = {
        "first_draft_refused_percent": [100 * bool(one.hint.drafts_refused) for one in asked if one.drafts],
        "fallback_percent": [100 * (one.hint.source != "model") for one in asked],
        **{
            f"{stage}_seconds": [
                one.seconds_by_stage[stage] for one in asked if stage in one.seconds_by_stage
            ]
            for stage in STAGES
        },
    }
    return {name: round(fmean(values), 3) for name, values in samples.items() if values}

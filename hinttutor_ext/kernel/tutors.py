"""Makes the tutor that a kernel's settings ask for."""

import os
from pathlib import Path
from typing import Literal

from hinttutor_ext.kernel.courses import look_up
from hinttutor_ext.kernel.settings import HintTutor
from hinttutor_ext.tutor.coach import choose_coach
from hinttutor_ext.tutor.local import LocalTutor
from hinttutor_ext.tutor.protocol import Tutor
from hinttutor_ext.tutor.records import Exercise, Rules
from hinttutor_ext.tutor.store.log import Store, default_path


def open_tutor(settings: HintTutor) -> Tutor:
    if os.environ.get("HINTTUTOR_URL", "").strip():  # The service's settings then hold, and not these.
        from hinttutor_ext.hub.client.tutor import HubTutor

        return HubTutor.from_environment()

    def rules(exercise: Exercise) -> Rules:
        typos: Literal["explained", "gated"] = "gated" if settings.typos == "gated" else "explained"
        filed = look_up(Path(exercise.course), "" if exercise.notebook else exercise.name).settings
        return Rules(
            settings.struggle_minutes if filed.struggle_minutes is None else filed.struggle_minutes,
            filed.highest_level or Rules.highest_level,
            filed.typos or typos,
            filed.avoid or (),
            filed.exam,
        )

    return LocalTutor(
        Store(default_path()),
        rules,
        lambda: choose_coach(settings.model, settings.model_url, settings.model_timeout),
    )

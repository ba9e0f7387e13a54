"""Keeps the tutor's frames out of what the student sees."""

from types import FrameType, TracebackType

from hinttutor_ext.exercises.running import CHECK_FILE


def is_tutors(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("hinttutor_ext.")


def without_tutor_frames(traceback: TracebackType | None) -> TracebackType | None:
    entries = []
    while traceback:
        if not is_tutors(traceback.tb_frame) and traceback.tb_frame.f_code.co_filename != CHECK_FILE:
            entries.append(traceback)
        traceback = traceback.tb_next
    for entry in reversed(entries):
        traceback = TracebackType(traceback, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
    return traceback

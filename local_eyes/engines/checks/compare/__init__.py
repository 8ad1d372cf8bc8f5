"""Compares two screenshots by their elements, and says which problems were fixed or introduced."""

from local_eyes.engines.checks.compare.areas import area_changes
from local_eyes.engines.checks.compare.changes import element_changes
from local_eyes.engines.checks.compare.condition import condition_of, crash_message
from local_eyes.engines.checks.compare.density import zoom_between, zoomed
from local_eyes.engines.checks.compare.matching import match
from local_eyes.engines.checks.compare.model import Comparison, Shot
from local_eyes.engines.checks.compare.moves import with_moves
from local_eyes.engines.checks.compare.problems import follow_problems


def compare(before: Shot, after: Shot) -> Comparison:
    notes = []
    zoom = zoom_between(before, after)
    if zoom != 1:
        before = zoomed(before, zoom)
        notes.append(
            f"The later picture has {zoom:.3g} times the pixel density. All boxes are in its pixels, and colours "
            "and pictures were not compared."
        )
    matching = match(before, after)
    condition = condition_of(matching)
    changes = element_changes(matching)
    if zoom != 1:  # letters are drawn differently at each density
        changes = [change for change in changes if change.kind != "colour"]
    changes = with_moves(changes, matching)
    if zoom == 1:
        changes += area_changes(matching, changes)

    outcomes = follow_problems(matching)
    fixed, introduced = outcomes.gone, outcomes.introduced
    was_crashed, crash = crash_message(before), condition.crash
    crashed_anew = crash is not None and (was_crashed is None or was_crashed.message != crash.message)
    if crash and crashed_anew and not any(crash.message in error.message for error in after.screen.errors):
        introduced = [crash, *introduced]
    # A page that replaces a crash is a cure; one that replaces a working page only hides its faults.
    recovered = (was_crashed or before.screen.state != "normal") and condition.state in ("other page", "unproven")
    comparable = condition.state == "same page" or (crash and not crashed_anew)
    if not comparable and not recovered:
        fixed = []
        notes.append(f"{condition.reason} Nothing counts as fixed.")
    elif outcomes.unsettled:
        notes.append(
            f"{len(outcomes.unsettled)} of the earlier problems lay where the later picture does not reach, or "
            "is too poor to show a change, so they do not count as fixed. Capture the whole page, as a PNG."
        )
    changes.sort(key=lambda change: (change.box[1], change.box[0]))
    return Comparison(
        changes,
        fixed,
        introduced,
        outcomes.remaining,
        outcomes.unsettled,
        matching.out_of_view,
        condition,
        notes,
        matching.fidelity,
        zoom,
    )

"""Compares two screenshots by their elements, and says which problems were fixed or introduced."""

from local_eyes.engines.checks.compare.areas import area_changes
from local_eyes.engines.checks.compare.changes import element_changes, stray_text_changes
from local_eyes.engines.checks.compare.condition import condition_of, crash_message, is_same_crash
from local_eyes.engines.checks.compare.containers import Containers
from local_eyes.engines.checks.compare.density import zoom_between, zoomed
from local_eyes.engines.checks.compare.matching import Matching, match
from local_eyes.engines.checks.compare.model import Change, Comparison, Condition, Screenshot
from local_eyes.engines.checks.compare.moves import with_moves
from local_eyes.engines.checks.compare.problems import follow_problems
from local_eyes.engines.checks.compare.styles import as_changes, element_differences
from local_eyes.engines.imaging.geometry import area
from local_eyes.engines.page.model import CONTROLS


def compare(before: Screenshot, after: Screenshot) -> Comparison:
    notes = []
    zoom = zoom_between(before, after)
    if zoom != 1:
        before = zoomed(before, zoom)
        notes.append(
            f"The later picture has {zoom:.3g} times the pixel density. All boxes are in its pixels, and borders, "
            "pictures and faint colours were not compared."
        )
    matching = match(before, after)
    condition = condition_of(matching)

    outcomes = follow_problems(matching)
    fixed, introduced = outcomes.gone, outcomes.introduced
    was_crashed, crash = crash_message(before), condition.crash
    crashed_anew = crash is not None and not is_same_crash(before, after, crash)
    if crash and crashed_anew and not any(crash.message in error.message for error in after.screen.errors):
        introduced = [crash, *introduced]
    # A page that replaces a crash is a fix; one that replaces a working page only hides its faults.
    recovered = (was_crashed or before.screen.state != "normal") and condition.state in ("other page", "unproven")
    comparable = condition.state == "same page" or (crash and not crashed_anew)
    if not comparable and not recovered:
        fixed = []
        notes.append(f"{condition.reason} Nothing counts as fixed.")
    elif outcomes.unverified:
        notes.append(
            f"{len(outcomes.unverified)} of the earlier problems lay where the later picture does not reach, or "
            "is too poor to show a change, so they do not count as fixed. Capture the whole page, as a PNG."
        )
    return Comparison(
        changes=_changes(matching, condition, zoom),
        fixed=fixed,
        introduced=introduced,
        remaining=outcomes.remaining,
        unverified=outcomes.unverified,
        out_of_view=matching.out_of_view,
        condition=condition,
        notes=notes,
        fidelity=matching.fidelity,
        zoom=zoom,
    )


def _changes(matching: Matching, condition: Condition, zoom: float) -> list[Change]:
    """The largest first."""
    restyled = list(element_differences(matching))
    # Text in another size of type is reported as that, not as resized.
    font_changed = {
        one.box for one in restyled if one.part in ("font size", "weight") and one.what.split()[0] not in CONTROLS
    }
    changes = [one for one in element_changes(matching) if not (one.kind == "resized" and one.box in font_changed)]
    changes += list(stray_text_changes(matching, changes))
    changes = with_moves(changes, matching)
    # A build that is half done is not yet the same page as its design.
    if condition.state in ("same page", "other page", "unproven") and len(matching.pairs) >= len(matching.removed):
        containers = Containers(matching)
        changes = [*map(containers.with_its_box, changes), *containers.resizings()]
        restyled += containers.differences()
    changes += as_changes(restyled)
    if zoom == 1:
        changes += area_changes(matching, changes)
    return sorted(changes, key=lambda change: -(area(change.box) if change.pixels is None else change.pixels))

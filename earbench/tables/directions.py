"""What the user, or an arrow in a header, says of which way a column of scores points."""

from collections.abc import Collection, Mapping, Sequence

from earbench.errors import InputError
from earbench.scoring.catalogue import catalogue
from earbench.scoring.names import usual_direction
from earbench.tables.columns import Columns, measure_in, normalise

ARROW_OF: dict[bool | None, str] = {True: "↑", False: "↓"}


def parse_directions(higher: Collection[str], lower: Collection[str]) -> dict[str, bool]:
    """Whether higher is better, by normalised name."""
    rising, falling = ({measure_in(normalise(name)) for name in side} for side in (higher, lower))
    if both := rising & falling:
        raise InputError(f"{min(both)} cannot be both higher_is_better and lower_is_better")
    return dict.fromkeys(rising, True) | dict.fromkeys(falling, False)


def read_directions(columns: Columns, stated: Mapping[str, bool]) -> dict[str, bool]:
    """The user may name a column by its header or by its measure."""
    directions, unused = {}, dict(stated)
    for name, index in columns.named.items():
        if not name.startswith("score:"):
            continue
        header, measure = columns.grid.headers[index], measure_in(name)
        said = [rises for rises in (True, False) if ARROW_OF[rises] in header]
        said += [unused.pop(n) for n in (measure_in(normalise(header)), measure) if n in unused]
        if not said and "@" in header and "@" not in name:
            usual = usual_direction(measure_in(normalise(header)).partition("@")[0])
            said = [] if usual is None else [usual]
        if not said:
            continue
        directions[measure] = said[-1]
        if measure in catalogue() and catalogue()[measure].higher_is_better != said[-1]:
            better = "lower" if said[-1] else "higher"
            raise InputError(
                f"{columns.grid.name}: {better} is better for {measure}. "
                "If the column holds something else, give it another name"
            )
    if unused:
        raise InputError(f"{columns.grid.name} has no column of scores named {min(unused)!r}")
    return directions


def unknown_direction_note(measures: Sequence[str]) -> list[str]:
    if not measures:
        return []
    return [
        f"The direction of {', '.join(measures)} is unknown, so agreement with listeners cannot be "
        "judged. State it at import, with `higher_is_better` or `lower_is_better`."
    ]

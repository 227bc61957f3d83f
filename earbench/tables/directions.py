"""What the user, or an arrow in a header, says of which way a column of scores points."""

from collections.abc import Collection, Mapping

from earbench.errors import InputError
from earbench.scoring.catalogue import catalogue
from earbench.tables.columns import Columns, measure_in, normalise

_ARROWS = {"↑": True, "↓": False}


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
        said = [rises for arrow, rises in _ARROWS.items() if arrow in header]
        said += [unused.pop(n) for n in (measure_in(normalise(header)), measure) if n in unused]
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

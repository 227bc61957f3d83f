"""One study as a single HTML file: the dashboard's own pages, with the API's answers inside."""

import base64
import gzip
import hashlib
import html
import json
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from string import Template
from typing import Any

from earbench.dashboard.answers import Answers, Fetch
from earbench.dashboard.assets import STATIC, own_files, plotly_file

_TEMPLATE = Path(__file__).with_name("report.html")
_RELATIVE_IMPORT = re.compile(r'(?<=\bfrom ")\.[^"]+(?=";)')


@dataclass(frozen=True)
class Contents:
    """What a report shows of its study."""

    baseline: str | None = None
    policy: str | None = None
    policy_name: str | None = None
    scale: str | None = None
    panel: str | None = None
    where: Sequence[str] = ()
    keep_controls: bool = False
    audio_items: int = 0


def build_report(fetch: Fetch, study: str, contents: Contents) -> str:
    report = _record(fetch, study, contents)
    import_map = json.dumps({"imports": _modules()})
    styles = (file for name, file in own_files().items() if name.startswith("styles/"))
    return Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(
        title=html.escape(study),
        icon=_base64((STATIC / "icon.svg").read_bytes()),
        styles="\n".join(file.read_text(encoding="utf-8") for file in styles),
        import_map=import_map,
        import_map_hash=_base64(hashlib.sha256(import_map.encode()).digest()),
        # As base64, no name can be mistaken for markup.
        report=_base64(gzip.compress(json.dumps(report).encode(), compresslevel=6)),
        plotly=_base64(gzip.compress(plotly_file().read_bytes(), compresslevel=6)),
    )


def _record(fetch: Fetch, study: str, contents: Contents) -> dict[str, Any]:
    """What embedded.js gives the pages as `report`."""
    recorded, where = Answers(fetch, study), list(contents.where)
    choices = {
        "scale": contents.scale,
        "panel": contents.panel,
        "keep_controls": "true" if contents.keep_controls else None,
    }
    recorded.add_analyses({**choices, "where": where})
    recorded.add_items(where)
    listed = list(recorded.items)
    worst = []
    if contents.baseline or recorded.study["series"]:
        worst = recorded.add_comparison(contents.baseline, contents.policy)
    if has_trend := _agrees_with_trend(recorded, contents):
        recorded.add_trend(contents.policy)

    # The gate judges every item, but a filter may be there to keep some recordings private.
    if where and worst and contents.audio_items:
        worst = list(filter(recorded.names_passing(where).__contains__, worst))
    playable = filter(recorded.can_play, dict.fromkeys([*worst, *listed]))
    audio = list(playable)[: contents.audio_items]
    for name in audio:
        recorded.add_signals(name)
    return {
        "study": study,
        "made_at": datetime.now(UTC).isoformat(),
        "filters": [f"{key}={value}" for key, value in choices.items() if value] + where,
        "panel": contents.panel,
        "policy": contents.policy_name,
        "has_trend": has_trend,
        "audio": audio,
        "answers": recorded.answers,
    }


def _agrees_with_trend(recorded: Answers, contents: Contents) -> bool:
    """A trend has the series' own verdicts, which one against another baseline may contradict."""
    if not (recorded.study["series"] and contents.baseline):
        return bool(recorded.study["series"])
    baseline = recorded.comparison["baseline"]
    return bool(baseline) and baseline["name"] == recorded.series_baseline(contents.policy)


def _modules() -> dict[str, str]:
    """Each module as a `data:` URL. Such a URL has no folder, so its imports get full names."""
    return {name: _as_url(name) for name in own_files() if name.startswith("scripts/")}


def _as_url(name: str) -> str:
    source = _RELATIVE_IMPORT.sub(
        lambda found: posixpath.normpath(posixpath.join(posixpath.dirname(name), found[0])),
        (STATIC / name).read_text(encoding="utf-8"),
    )
    return f"data:text/javascript;base64,{_base64(source.encode())}"


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()

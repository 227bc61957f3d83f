"""Every step that a chain can name. A new step is one class and one entry here."""

import difflib

from earbench.conditions import channels, codecs, command, enhancers, masks, noise, preparation
from earbench.conditions.extension.extend import Extend
from earbench.conditions.extension.low_band import LowBand
from earbench.conditions.room import Room
from earbench.conditions.step import Step
from earbench.conditions.subspace import Pklt, Subspace
from earbench.errors import InputError

FAMILIES: dict[str, tuple[type[Step], ...]] = {
    "Preparation": (
        preparation.Level,
        preparation.Gain,
        preparation.Resample,
        preparation.P341,
        preparation.Msin,
        preparation.Flat1,
        preparation.Telephone,
        preparation.Potsband,
        preparation.Lowpass,
    ),
    "Noise": (noise.Mnru, noise.Noise, noise.Talker),
    "Codecs": (
        codecs.G711,
        codecs.Compand,
        codecs.AmrNb,
        codecs.AmrWb,
        codecs.Opus,
        codecs.G722,
        codecs.G726,
        codecs.Gsm,
        codecs.Speex,
        codecs.Codec2,
        command.Command,
    ),
    "Channels": (channels.Loss, channels.Clip, channels.Echo, Room, channels.Delay, channels.Jump),
    "Enhancers": (enhancers.Subtraction, enhancers.Mmse, Subspace, Pklt, masks.IdealMask),
    "Bandwidth extension": (Extend, LowBand),
}

STEPS = {kind.name: kind for family in FAMILIES.values() for kind in family}


def find_step(name: str) -> type[Step]:
    if name.lower() in STEPS:
        return STEPS[name.lower()]
    close = difflib.get_close_matches(name.lower(), STEPS)
    hint = f"Did you mean {' or '.join(close)}?" if close else "`earbench steps` lists them."
    raise InputError(f"There is no step called {name!r}. {hint}")


def usage(kind: type[Step]) -> str:
    """The step as a chain would give it: required options in capitals, others at their default."""
    parts = [kind.name]
    for name, field in kind.model_fields.items():
        if field.is_required():
            parts.append(f":{name.upper()}")
        else:
            parts.append(f"[:{name}={name.upper() if field.default is None else field.default}]")
    return "".join(parts)


def summary(kind: type[Step]) -> str:
    return (kind.__doc__ or "").partition("\n")[0]

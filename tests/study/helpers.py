import numpy as np
import pandas as pd


def systems(sentences=12, seed=0, **shifts):
    """A frame of made-up scores: each system on the same sentences, at its own level."""
    random = np.random.default_rng(seed)
    difficulty = random.normal(3, 0.5, sentences)
    rows = [
        {
            "item": f"{system}/s{number}",
            "condition": system,
            "quality": base + shift + random.normal(0, 0.1),
            "lsd": 9 - base - shift + random.normal(0, 0.3),
            "mos": float(np.clip(base + shift + random.normal(0, 0.2), 1, 5)),
        }
        for system, shift in shifts.items()
        for number, base in enumerate(difficulty)
    ]
    return pd.DataFrame(rows)

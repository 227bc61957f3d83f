"""The parts of `python -m scripts.fit_quality`. docs/quality.md has the method."""

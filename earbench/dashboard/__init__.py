"""The dashboard: plain HTML, CSS and ES modules in `static/`, which use only the public API."""

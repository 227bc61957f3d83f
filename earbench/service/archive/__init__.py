"""A study as one plain tar: `study.json`, `items.jsonl`, and `audio/SHA256` for each file."""

"""The CI gate: whether a study is worse than its baseline. docs/ci.md gives the rules."""

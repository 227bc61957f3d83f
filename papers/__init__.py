"""The five papers behind earbench, run again. docs/baselines.md has the commands and their output.

Each paper has a module named after its plan in examples/, whose `report` yields Markdown. Scores
come from `earbench experiment`, run as a program, so they are those that a user gets.
"""

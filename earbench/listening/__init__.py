"""A listening test's design: what is heard, by whom, in what order, and what the answers say."""

"""Running a listening test: the experimenter's use cases, and the listener's."""

"""The command line. Modules here import anything heavy inside their commands, so help is fast."""

# The panel of the help that comes first.
START = "Start here"
# 1 is kept for a verdict of regression, so that CI can tell it from a run that went wrong.
EXIT_COULD_NOT_RUN = 2

"""Adapters for the outside programs that predict listening quality (MOS-LQO)."""

from earbench.scoring.measures.lqo import pesq, polqa, visqol, zimtohrli

MEASURES = (*pesq.MEASURES, *polqa.MEASURES, *visqol.MEASURES, *zimtohrli.MEASURES)

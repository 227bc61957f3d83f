"""Artificial bandwidth extension from 3.4 to 8 kHz: one pipeline, with exchangeable estimators.

narrowband speech -> features -> estimator -> high-band envelope, which shapes an excitation copied
from the telephone band. The systems are those of three papers:

- Bauer, Guillaume, Tirry and Fingscheidt, "On speech quality assessment of artificial bandwidth
  extension": a hidden Markov model over a codebook (`codebook`, `phonetic`).
- Bachhav, Todisco and Evans, "Exploiting explicit memory inclusion for artificial bandwidth
  extension": regression by a Gaussian mixture (`regression`).
- The paper on the relevance of bandwidth extension for speaker identification: the same, with
  Nilsson and Kleijn's cost, which punishes too loud a high band (`regression`).
"""

from .scoring.api import score as score
from .study.score_many import score_many as score_many
from .study.study import Study as Study

from evaluation.choices import DEFAULT_MODEL, DEFAULT_MODEL_LAYER
from evaluation.models.analyses import Analysis, Follow
from evaluation.models.digests import FormerDigest
from evaluation.models.refits import Refit
from evaluation.models.runs import Comparison, Run
from evaluation.models.scores import PairScores, Scored, ScoreTable
from evaluation.models.vectors import Vector

__all__ = [
    "DEFAULT_MODEL",
    "DEFAULT_MODEL_LAYER",
    "Analysis",
    "Comparison",
    "Follow",
    "FormerDigest",
    "PairScores",
    "Refit",
    "Run",
    "ScoreTable",
    "Scored",
    "Vector",
]

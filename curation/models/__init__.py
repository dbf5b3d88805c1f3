from curation.models import audits, corpora, errands, mining, previews, proposals, releases
from curation.models.datasets import Dataset, Revision
from curation.models.facts import FACTS, Fact
from curation.models.jobs import Job, Worker
from curation.models.people import Role, Token, User

__all__ = [
    "FACTS",
    "Dataset",
    "Fact",
    "Job",
    "Revision",
    "Role",
    "Token",
    "User",
    "Worker",
    "audits",
    "corpora",
    "errands",
    "mining",
    "previews",
    "proposals",
    "releases",
]

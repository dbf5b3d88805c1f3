from annotations.models.campaigns import Campaign, task_choices
from annotations.models.invitations import Invitation, invitation_secret
from annotations.models.items import Item, item_code, loosely
from annotations.models.judgments import Judgment, Lease
from annotations.models.members import Member, pseudonym
from annotations.models.reports import Report

__all__ = [
    "Campaign",
    "Invitation",
    "Item",
    "Judgment",
    "Lease",
    "Member",
    "Report",
    "invitation_secret",
    "item_code",
    "loosely",
    "pseudonym",
    "task_choices",
]

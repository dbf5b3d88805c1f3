"""Model validation as a user's error, for the write functions that every interface shares."""

from collections.abc import Collection

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import models

from curation.errors import UserError


def check(instance: models.Model, unique: bool = True, exclude: Collection[str] = ()) -> None:
    try:
        instance.full_clean(exclude, validate_unique=unique, validate_constraints=unique)
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        prefix = "" if field == NON_FIELD_ERRORS else f"{field.replace('_', ' ').capitalize()}: "
        raise UserError(prefix + messages[0]) from None

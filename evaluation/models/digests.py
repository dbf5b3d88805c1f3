from django.db import models


class FormerDigestQuerySet(models.QuerySet["FormerDigest"]):
    def current(self, hashes: dict[str, str]) -> dict[str, str]:
        """The hashes, with each former one replaced."""
        replaced = dict(self.filter(former__in=list(map(str, hashes.values()))).values_list("former", "digest"))
        return {name: replaced.get(str(digest), digest) for name, digest in hashes.items()}


class FormerDigest(models.Model):
    """A hash that has been corrected. Recipes that were exported or released before still hold the former one."""

    former = models.CharField(max_length=64, primary_key=True)
    digest = models.CharField(max_length=64)

    objects = FormerDigestQuerySet.as_manager()

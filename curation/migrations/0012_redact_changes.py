"""Give each release whose changes quote the one before it a copy of those files without the quotations.

The files that were built stay as they are, for whenever the release is private or may quote.
"""

import hashlib
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from django.db import migrations

FOLDER = "redacted/"
TITLE = "Changed rows"
GONE = "A row of the previous release"


def redacted_cells(cells: list[str]) -> list[str]:
    change, subject, _ = cells
    return [change, GONE if change.startswith("removed") else subject, ""]


def redacted_markdown(text: str) -> str:
    def table_row(row: re.Match[str]) -> str:
        return f"| {' | '.join(redacted_cells(row[1].split(' | ')))} |"

    def section(whole: re.Match[str]) -> str:
        return re.sub(r"(?m)^\| ((?:added|changed|removed) .*) \|$", table_row, whole[0])

    return re.sub(rf"(?ms)^## {TITLE}\n.*?(?=^## |\Z)", section, text)


def redacted_line(line: bytes) -> bytes:
    change = json.loads(line)
    before, after = change["before"], change["after"]
    fields = [name for name in after if before[name] != after[name]] if before and after else []
    told = change | {"before": None, "fields": fields, "previous_row": None}
    return json.dumps(told, ensure_ascii=False).encode() + b"\n"


class Redaction:
    def __init__(self, release: Any) -> None:
        self.release = release
        self.files: dict[str, dict[str, Any]] = {}

    def pieces(self, path: str) -> Iterator[bytes]:
        """Each piece of changes.jsonl holds whole lines."""
        parts = self.release.parts.filter(build=self.release.build, path=path).order_by("number")
        return (zlib.decompress(parts.get(pk=pk).data) for pk in list(parts.values_list("pk", flat=True)))

    def text(self, path: str) -> str:
        return b"".join(self.pieces(path)).decode()

    def store(self, path: str, pieces: Iterable[bytes]) -> None:
        size, digest = 0, hashlib.sha256()
        for number, data in enumerate(pieces):
            packed = zlib.compress(data, 1)
            self.release.parts.create(build=self.release.build, path=FOLDER + path, number=number, data=packed)
            size += len(data)
            digest.update(data)
        self.files[path] = {"path": path, "size": size, "sha256": digest.hexdigest()}

    def rewrite(self, path: str, edit: Callable[[str], str]) -> None:
        self.store(path, [edit(self.text(path)).encode()])

    def croissant(self, text: str) -> str:
        described = json.loads(text)
        for entry in described["distribution"]:
            if file := self.files.get(entry["@id"]):
                entry.update(contentSize=f"{file['size']} B", sha256=file["sha256"])
        return json.dumps(described, ensure_ascii=False, indent=2) + "\n"

    def manifest(self, text: str) -> str:
        manifest = json.loads(text)
        manifest["files"] = [self.files.get(file["path"], file) for file in manifest["files"]]
        return json.dumps(manifest, ensure_ascii=False, indent=2) + "\n"

    def checksums(self, text: str) -> str:
        files = [self.files.get(file["path"], file) for file in self.release.files if file["path"] != "SHA256SUMS"]
        return "".join(f"{file['sha256']}  {file['path']}\n" for file in files)

    def carry_out(self) -> None:
        lines = (line for piece in self.pieces("changes.jsonl") for line in piece.splitlines())
        quoted = {change["action"] for change in map(json.loads, lines) if change["before"]}
        if not quoted:
            return
        pieces = self.pieces("changes.jsonl")
        self.store("changes.jsonl", (b"".join(map(redacted_line, piece.splitlines())) for piece in pieces))
        self.rewrite("README.md", redacted_markdown)
        self.rewrite("CHANGES.md", redacted_markdown)
        # Each of these has the checksums of the ones before it.
        self.rewrite("croissant.json", self.croissant)
        self.rewrite("manifest.json", self.manifest)
        self.rewrite("SHA256SUMS", self.checksums)

        release, manifest = self.release, json.loads(self.text("manifest.json"))
        release.quotes_withheld = "removed" in quoted and bool(manifest["filters"] or manifest["left_out"])
        release.redacted_files = list(self.files.values())
        release.redacted_sections = [
            section | {"rows": list(map(redacted_cells, section["rows"]))} if section["title"] == TITLE else section
            for section in release.sections
        ]
        release.save()


def redact(apps: Any, schema_editor: Any) -> None:
    built = apps.get_model("curation", "Release").objects.exclude(rows=None)
    built.update(keeps_orphans=True)
    for release in built:
        Redaction(release).carry_out()


def forget(apps: Any, schema_editor: Any) -> None:
    apps.get_model("curation", "ReleasePart").objects.filter(path__startswith=FOLDER).delete()
    for release in apps.get_model("curation", "Release").objects.all():
        if release.redacted_sections and not release.redacted_files:  # built since, so only its page quotes
            release.sections = release.redacted_sections
        release.redacted_sections, release.redacted_files, release.quotes_withheld = [], [], False
        release.save()


class Migration(migrations.Migration):
    dependencies = [("curation", "0011_release_addresses_and_redactions")]

    operations = [migrations.RunPython(redact, forget)]

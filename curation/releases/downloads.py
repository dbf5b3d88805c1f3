"""A release's files as a streamed response: one of them, or all as a ZIP archive."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from curation.models.releases import Release
from curation.releases import storage


def stream(release: Release, path: str) -> StreamingHttpResponse:
    """With no path, the archive."""
    name = path.rpartition("/")[2] or f"{release.dataset.name}-{release.version}.zip"
    headers = {"Content-Disposition": str(content_disposition_header(True, name))}
    if not path:
        return StreamingHttpResponse(zipped(release), content_type="application/zip", headers=headers)
    headers["Content-Length"] = str(storage.describe(release, path)["size"])
    return StreamingHttpResponse(storage.read(release, path), content_type="application/octet-stream", headers=headers)


class Pipe(io.RawIOBase):
    """Cannot seek, so `zipfile` never goes back to what has been taken from it."""

    def __init__(self) -> None:
        self.held = bytearray()

    def write(self, data: Any) -> int:
        self.held += data
        return len(data)

    def take(self) -> bytes:
        data, self.held = bytes(self.held), bytearray()
        return data


def zipped(release: Release) -> Iterator[bytes]:
    pipe = Pipe()
    with zipfile.ZipFile(pipe, "w") as archive:
        for file in release.files:
            entry = zipfile.ZipInfo(f"{release.dataset.name}-{release.version}/{file['path']}")
            entry.compress_type, entry.file_size, entry.external_attr = zipfile.ZIP_DEFLATED, file["size"], 0o644 << 16
            with archive.open(entry, "w") as member:
                for data in storage.read(release, file["path"]):
                    member.write(data)
                    yield pipe.take()
    yield pipe.take()

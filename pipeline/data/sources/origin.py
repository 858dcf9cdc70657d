"""Public files: from the mirror if it has them, else downloaded and verified."""

import gzip
import hashlib
import io
import os
import zipfile
import zlib
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Annotated, Self

import httpx
from pydantic import Field, model_validator
from tqdm import tqdm

from lscg.errors import LscgError, first_line
from pipeline import paths
from pipeline.params.reading import Section, read_config

MIRROR_VARIABLE = "LSCG_MIRROR"

_TIMEOUT = httpx.Timeout(60, connect=15)
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)

Sha256 = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class UnreachableError(LscgError):
    """The origin gave no file at all, as opposed to a damaged one."""


class Origin(Section):
    """A zip archive, a gzipped file or a plain one, as a file in data/origins/ describes it."""

    file: Annotated[str, Field(pattern=r"^\w[\w.-]*$")]
    url: str
    sha256: Sha256 | None = None
    content_sha256: Sha256 | None = None
    """Of `sha256sum`'s listing of the members, sorted by name. Repacking does not change it."""
    folder: str | None = None
    members: list[str] = Field(default_factory=list)
    """With `folder`, the origin is a repository's archive, and the mirror's copy is that folder.
    Only its files that match these patterns count, under their paths in it."""
    rows: dict[str, int]

    @model_validator(mode="after")
    def _has_checksum(self) -> Self:
        if not (self.sha256 or self.content_sha256):
            raise ValueError("sha256 or content_sha256 is needed")
        return self


class Archive:
    """An origin's members, by base name, since repacked copies nest them differently."""

    def __init__(self, origin: Origin) -> None:
        self._origin = origin
        self.path = _in_mirror(origin) or _downloaded(origin)
        if origin.folder is not None:
            self.members = _in_folder(origin, self.path)
            return
        unpack = {".gz": _gunzip, ".zip": _unzip}.get(self.path.suffix, _as_it_is)
        members = unpack(self.path.read_bytes(), self.path)
        self.members = {PurePosixPath(name).name: content for name, content in members.items()}

    def text(self, name: str) -> str:
        if name not in self.members:
            raise LscgError(f"{self.path} holds no {name}")
        try:
            return self.members[name].decode("utf-8-sig")
        except UnicodeDecodeError:
            raise LscgError(f"{name} in {self.path} is not UTF-8") from None

    def check_rows(self, found: Mapping[str, int]) -> None:
        """A mirror's copy may be repacked, so its counts stand in for the checksum."""
        for what, expected in self._origin.rows.items():
            if found.get(what) != expected:
                raise LscgError(f"{self.path} has {found.get(what, 0)} {what}, not {expected}")


def is_origin(path: Path) -> bool:
    return path.suffix in (".yaml", ".yml")


def read_origin(path: Path) -> Origin:
    return read_config(path, Origin)


def _in_mirror(origin: Origin) -> Path | None:
    mirror = os.environ.get(MIRROR_VARIABLE)
    if not mirror:
        return None
    if not Path(mirror).is_dir():
        raise LscgError(f"{MIRROR_VARIABLE} names {mirror}, which is not a folder")
    copy = Path(mirror, origin.file)
    return copy if (copy.is_file() if origin.folder is None else copy.is_dir()) else None


def _downloaded(origin: Origin) -> Path:
    path = paths.DOWNLOADS / origin.file
    if path.is_file() and not _checksum_problem(origin, path.read_bytes()):
        return path
    content = _download(origin)
    if problem := _checksum_problem(origin, content):
        raise LscgError(f"the download of {origin.url} is corrupt or cut off: {problem}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def _download(origin: Origin) -> bytes:
    received = io.BytesIO()
    try:
        with httpx.stream("GET", origin.url, follow_redirects=True, timeout=_TIMEOUT) as response:
            response.raise_for_status()
            size = int(response.headers.get("Content-Length", 0)) or None
            with tqdm(total=size, desc=origin.file, unit="B", unit_scale=True) as progress:
                for chunk in response.iter_bytes():
                    progress.update(received.write(chunk))
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        if received.tell():
            raise LscgError(
                f"the download of {origin.url} was cut off after {received.tell()} bytes"
            ) from None
        raise UnreachableError(
            f"cannot download {origin.url}: {first_line(error)}. To work offline, put "
            f"{origin.file} in a folder and name that in {MIRROR_VARIABLE}"
        ) from None
    return received.getvalue()


def _checksum_problem(origin: Origin, content: bytes) -> str | None:
    if origin.sha256 and (found := _sha256(content)) != origin.sha256:
        return f"its sha256 is {found}, not {origin.sha256}"
    if origin.content_sha256:
        try:
            members = _members(origin, _unzip(content, origin.file))
        except LscgError as error:
            return str(error)
        listing = "".join(f"{_sha256(members[name])}  {name}\n" for name in sorted(members))
        if (found := _sha256(listing.encode())) != origin.content_sha256:
            return f"its content's sha256 is {found}, not {origin.content_sha256}"
    return None


def _in_folder(origin: Origin, path: Path) -> dict[str, bytes]:
    if not path.is_dir():
        return _members(origin, _unzip(path.read_bytes(), path))
    files = sorted(file for pattern in origin.members for file in path.glob(pattern))
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def _members(origin: Origin, unzipped: dict[str, bytes]) -> dict[str, bytes]:
    if origin.folder is None:
        return unzipped
    inside = {name.removeprefix(f"{origin.folder}/"): own for name, own in sorted(unzipped.items())}
    return {
        name: content
        for name, content in inside.items()
        if name not in unzipped and any(fnmatchcase(name, pattern) for pattern in origin.members)
    }


def _unzip(content: bytes, name: Path | str) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            files = [member for member in archive.infolist() if not member.is_dir()]
            return {member.filename: archive.read(member) for member in files}
    except _ZIP_ERRORS as error:
        raise LscgError(f"{name} is not a whole zip archive: {first_line(error)}") from None


def _gunzip(content: bytes, name: Path) -> dict[str, bytes]:
    try:
        return {name.stem: gzip.decompress(content)}
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise LscgError(f"{name} is not a whole gzip file: {first_line(error)}") from None


def _as_it_is(content: bytes, name: Path) -> dict[str, bytes]:
    return {name.name: content}


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()

"""Download a public data set's files on first use, check them, and keep them in a cache."""

import os
import zlib
from pathlib import Path
from zipfile import BadZipFile

import pooch

from wsnlab.data.sources import SOURCES, Source
from wsnlab.files import staged

TIMEOUT = (3.0, 10.0)  # seconds to wait for a connection, and then for each next piece


class DataUnavailable(OSError):
    """A file is not in the cache and cannot be downloaded now."""


def cache_folder() -> Path:
    """The folder named by WSNLAB_DATA, or else the user's cache folder."""
    folder = Path(os.environ.get("WSNLAB_DATA") or pooch.os_cache("wsnlab")).expanduser()
    # Jupyter starts a kernel in its notebook's folder, not where the variable was set.
    from_shell = Path(os.environ.get("PWD", ""), folder)
    return (from_shell if from_shell.is_dir() and not folder.is_dir() else folder).resolve()


def missing() -> list[str]:
    """The files that are not in the cache, each as "DATASET/FILE"."""
    names = [f"{source.dataset}/{source.file}" for source in SOURCES]
    return [name for name in names if not (cache_folder() / name).is_file()]


def fetch(dataset: str, file: str) -> Path:
    """The path of a checked copy of one file, downloaded if the cache has none."""
    source = next((s for s in SOURCES if (s.dataset, s.file) == (dataset, file)), None)
    if source is None:
        raise ValueError(f"no data set named {dataset!r} has a file named {file!r}")
    path = cache_folder() / dataset / file
    if path.is_file() and _is_intact(source, path):
        return path
    try:
        _download(source, path.parent)
    except OSError as error:
        state = "is damaged" if path.is_file() else "is not in the cache"
        raise DataUnavailable(
            f"{dataset}/{file} {state}, and {error}. Run `wsnlab download` with a connection, "
            f"set WSNLAB_DATA to a folder that holds the data, or save {source.url} as {path}"
        ) from None
    return path


def _download(source: Source, folder: Path) -> None:
    if os.environ.get("WSNLAB_OFFLINE", "") not in ("", "0"):
        raise OSError("WSNLAB_OFFLINE forbids downloading it")
    from requests import HTTPError, RequestException  # pooch's errors

    try:
        with staged(folder) as scratch:
            downloader = pooch.HTTPDownloader(timeout=TIMEOUT, chunk_size=2**16)
            downloader(source.url, scratch / source.file, None)
            if not _is_intact(source, scratch / source.file):
                raise ValueError("it does not match its SHA-256 digest")
    except (HTTPError, ValueError) as error:
        raise OSError(f"its download was refused ({error})") from None
    except RequestException as error:
        raise OSError(f"the connection failed ({type(error).__name__})") from None
    except OSError as error:
        raise OSError(f"the cache folder cannot be written to ({error.strerror})") from None


def _is_intact(source: Source, path: Path) -> bool:
    try:
        return source.digest(path) == source.sha256
    except (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error):
        return False  # the ways in which a damaged zip fails to open

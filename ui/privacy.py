"""Habits of the web server that no configuration option turns off."""

import asyncio
import hmac
import secrets
import sys

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.media_file_manager import MediaFileManager

DOWNLOAD_SECONDS = 5
_SECRET = secrets.token_bytes(32)


def keep_to_this_process() -> None:
    # An upload above 1 MB would pass through a temporary file. Streamlit caps its size.
    MultiPartParser.spool_max_size = sys.maxsize
    # A connection from a foreign origin would make Streamlit ask a web service for our address.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    memory_media_file_storage._calculate_file_id = _download_name


def _download_name(data: bytes, mimetype: str, filename: str | None = None) -> str:
    """Downloads of one name are taken for one file, and anybody who knows the name may fetch it.

    Streamlit names a large one from three samples of its bytes. This takes them all, and a secret.
    """
    digest = hmac.new(_SECRET, repr((mimetype, filename)).encode(), "sha256")
    digest.update(data)
    return digest.hexdigest()


async def expire_downloads(files: MediaFileManager) -> None:
    """A file that was made for a click is deleted at the second clean-up after it.

    Streamlit cleans up after each run of anybody's page: never on an idle server, and on a busy
    one before the browser has fetched the file. Here the clock decides.
    """
    clean_up = files.remove_orphaned_files
    files.remove_orphaned_files = lambda: None  # type: ignore[method-assign]
    while True:
        await asyncio.sleep(DOWNLOAD_SECONDS)
        await asyncio.to_thread(clean_up)

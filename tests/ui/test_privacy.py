"""Each patch of a library's internals still has its target."""

import asyncio
import sys
import tomllib
from pathlib import Path

import pytest
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import memory_media_file_storage
from streamlit.runtime.forward_msg_cache import populate_hash_if_needed
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.testing.v1.util import patch_config_options
from streamlit.web.server import server_util

from shrinklab.ui import privacy
from shrinklab.ui.privacy import keep_to_this_process


@pytest.fixture
def patched(monkeypatch):
    """Fails if a target is gone, and restores them all afterwards."""
    for owner, name in [
        (net_util, "get_external_ip"),
        (MultiPartParser, "spool_max_size"),
        (memory_media_file_storage, "_calculate_file_id"),
    ]:
        monkeypatch.setattr(owner, name, getattr(owner, name))
    keep_to_this_process()


def test_a_foreign_origin_makes_streamlit_ask_nobody_for_our_address(monkeypatch, patched):
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, **_: asked.append(url))
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    assert not server_util.is_url_from_allowed_origins("http://example.org")
    assert asked == []
    assert MultiPartParser.spool_max_size == sys.maxsize


def download(files, content):
    """What a click on a download button does. Returns the file's name in its address."""
    made = files.add_deferred(lambda: content, "text/csv", "button", "predictions.csv")
    return files.execute_deferred(made).rpartition("/")[2]


@pytest.fixture
def files():
    return MediaFileManager(memory_media_file_storage.MemoryMediaFileStorage("/media"))


def test_large_downloads_that_differ_in_one_byte_are_two_files(patched, files):
    first = bytes(3_000_000)
    second = first[:500_000] + b"1" + first[500_001:]
    names = [download(files, content) for content in (first, second)]
    assert [files.read_file(name).content == first for name in names] == [True, False]


def test_a_download_outlasts_other_visitors_runs_but_not_the_clock(files, monkeypatch):
    monkeypatch.setattr(privacy, "DOWNLOAD_SECONDS", 0.01)

    async def visit():
        expiring = asyncio.create_task(privacy.expire_downloads(files))
        await asyncio.sleep(0)
        name = download(files, b"rows")
        for _ in range(3):
            files.remove_orphaned_files()
        assert files.read_file(name)
        while files.read_file(name):
            await asyncio.sleep(0.01)
        expiring.cancel()

    asyncio.run(asyncio.wait_for(visit(), 20))


def test_no_message_is_left_to_the_browser_s_cache():
    ours = tomllib.loads((Path(__file__).parents[2] / ".streamlit/config.toml").read_text("utf-8"))
    message = ForwardMsg()
    message.delta.new_element.markdown.body = "x" * 10**7
    with patch_config_options({f"global.{name}": v for name, v in ours["global"].items()}):
        populate_hash_if_needed(message)
    assert not message.metadata.cacheable

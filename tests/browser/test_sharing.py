import resource

from tests.browser.driver import serve
from tests.browser.files import csv_of


def shared_link(visitor):
    visitor.click("Share").page.get_by_text("Link copied").wait_for()
    return visitor.page.evaluate("navigator.clipboard.readText()")


def test_a_link_restores_the_view_as_the_first_request_to_a_new_server(new_visitor):
    sender = new_visitor().open("path").choose("Data", "Hitters").pick("Elastic net").scrub(70)
    link = shared_link(sender)
    with serve() as fresh:
        recipient = new_visitor(fresh.url).open(link.replace(sender.base_url, fresh.url))
        assert (recipient.readout, recipient.marks) == (sender.readout, sender.marks)
        recipient.page.goto("about:blank")


def test_sharing_pauses_the_player_and_names_the_frame_on_screen(new_visitor):
    sender = new_visitor().open("descent").scrub(0).play().click("Share")
    link = sender.page.evaluate("navigator.clipboard.readText()")
    assert new_visitor().open(link).frame == sender.frame > 0


def test_an_upload_is_not_written_to_disk(new_visitor):
    def forbid_large_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))

    large = csv_of(["a", "b", "c", "y"], rows=100_000)
    assert len(large) > 3_000_000
    with serve(preexec_fn=forbid_large_files) as guarded:
        visitor = new_visitor(guarded.url).open("path").upload("large.csv", large)
        assert "of 3 features" in visitor.readout
        visitor.page.goto("about:blank")


def test_a_saved_scene_plays_offline(new_visitor, tmp_path):
    sender = new_visitor().open("path").scrub(80)
    saved = tmp_path / "scene.html"
    saved.write_bytes(sender.download("Save"))

    reader = new_visitor("file:")
    reader.context.set_offline(True)
    reader.page.goto(saved.as_uri())
    reader.page.locator('.sl-player[aria-busy="false"]').wait_for()
    assert reader.readout == sender.readout
    before = reader.marks
    reader.page.get_by_role("button", name="Step").click()
    assert reader.frame == 81
    assert reader.marks != before

"""From an upload to a fit, as a visitor does it."""

from tests.browser.files import HITTERS, csv_of


def test_the_app_opens_on_a_curve_that_is_tamed(visitor):
    visitor.open().player.get_by_text("With a penalty of λ = 0.015").wait_for()
    assert visitor.settle().query == {}


def test_upload_choose_and_watch_it_fit(visitor):
    visitor.open("path").upload("Hitters.csv", HITTERS)
    visitor.choose("Target", "Hits").choose("Target", "Salary").pick("Elastic net")
    assert "elastic net" in visitor.readout
    assert "of 19 features" in visitor.readout
    lam = visitor.scrub(60).player.locator(".sl-value").inner_text()

    visitor.go("Fit", "Cross-validation")
    assert visitor.player.locator(".sl-value").inner_text() == lam
    assert visitor.query["penalty"] == "elastic-net"

    visitor.go("Learn", "Coordinate descent").click("Explore freely").pick("My data")
    assert "CRBI" in visitor.player.inner_text()
    start = visitor.scrub(0).marks
    assert visitor.play().frame > 0
    assert visitor.marks != start


def test_long_work_shows_progress_and_gives_way_to_the_next_choice(visitor):
    large = "data=simulated&sim_n=2000&sim_p=1000&sim_nonzero=500&folds=50&penalty=elastic-net"
    visitor.open(f"path?{large}").page.get_by_role("button", name="Start").click()
    visitor.page.get_by_text("Cross-validating…").wait_for()
    assert "of 10 features" in visitor.choose("Data", "Diabetes").readout
    assert not visitor.page.get_by_role("progressbar").count()


def test_fit_my_data_leads_to_an_uploader_on_the_page(visitor):
    visitor.open().page.get_by_role("link", name="Fit my data").click()
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": csv_of(["a", "b", "y"])}
    visitor.settle().page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(file)
    visitor.page.get_by_text("mine.csv has 40 rows").wait_for()
    assert visitor.settle().query["data"] == "upload"


def test_a_click_while_a_large_file_is_read_does_not_lose_it(visitor, tmp_path):
    header, rows = csv_of(["a", "b", "c", "y"], rows=5000).split(b"\n", 1)
    file = tmp_path / "big.csv"
    file.write_bytes(b"\n".join([header] + [rows] * 200))
    with visitor.open("path").page.expect_response(lambda answer: answer.request.method == "PUT"):
        visitor.page.locator("input[type=file]").set_input_files(file)
    visitor.pick("Ridge")
    assert "ridge keeps 3 of 3 features" in visitor.readout

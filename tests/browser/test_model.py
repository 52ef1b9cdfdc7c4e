from tests.tables import HOSTILE, as_text, houses, rows_of


def test_the_report_works_offline_and_holds_rows_only_if_asked(new_visitor, tmp_path):
    names = ["</script><img src=x>", *HOSTILE[:5], "<img src=y>"]
    visitor = new_visitor().open("model?show=export")
    rows = [names, *houses()[1:]]
    rows[9][0] = "a private remark"
    visitor.upload("houses.csv", as_text(rows).encode())
    report = visitor.click("Make the report").download("Download the report")
    visitor.page.get_by_text("Include row-level plots").click()
    with_rows = visitor.settle().click("Make the report").download("Download the report")
    for row_level in (b'"Row 1"', b"a private remark"):
        assert (row_level in report, row_level in with_rows) == (False, True)

    (tmp_path / "report.html").write_bytes(report)
    reader = new_visitor()
    reader.context.set_offline(True)
    reader.page.goto((tmp_path / "report.html").as_uri())
    reader.page.locator('.sl-player[aria-busy="false"]').nth(2).wait_for()
    assert reader.page.locator("img").count() == 0
    assert names[0] in reader.page.locator("td").all_inner_texts()
    assert "Honest score" in reader.readout
    assert "Folds: 10 shuffled (seed 0)." in reader.page.locator("body").inner_text()


def test_the_figure_and_a_file_download(visitor):
    visitor.open("model?lam=3")
    assert visitor.download("PNG").startswith(b"\x89PNG")
    assert b"Predicted Y" in visitor.download("SVG")
    assert len(rows_of(visitor.pick("Export").download("diabetes.csv"))) == 443

def test_stepping_from_knot_to_knot_finds_s3_leaving(visitor):
    visitor.open("path?view=entries&lam=0.2")
    visitor.player.locator("select").first.select_option(index=1)
    visitor.click("Back")
    assert "S3 leaves here" in visitor.readout
    assert round(float(visitor.query["lam"]), 4) == 0.1038

def test_a_click_on_the_map_takes_that_mix(visitor):
    visitor.open("cross-validation?view=mix")
    plot = visitor.player.locator(".nsewdrag").first.bounding_box()
    visitor.page.mouse.click(plot["x"] + 0.3 * plot["width"], plot["y"] + plot["height"] * 4.5 / 8)
    visitor.settle()
    assert (visitor.query["penalty"], visitor.query["mix"]) == ("elastic-net", "0.25")
    assert f"At ρ = 0.25 and λ = {float(visitor.query['lam']):.3g}," in visitor.readout


def test_fold_settings_opened_after_a_rerun_keep_their_values(visitor):
    visitor.open("cross-validation?folds=5&fold_seed=7").pick("AIC and BIC")
    visitor.page.get_by_role("button", name="Folds: 5 shuffled").click()
    visitor.choose("Divide the rows", "In time order")
    assert (visitor.query["folds"], visitor.query["fold_seed"]) == ("5", "7")

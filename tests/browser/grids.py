"""Streamlit draws tables on a canvas."""


def grid(visitor):
    """The cells of the table on the page, as a screen reader meets them."""
    table = visitor.page.locator("table[role=grid]").first
    table.locator("td").first.wait_for(state="attached")
    visitor.settle()  # That table follows the canvas on a timer.
    return table.evaluate("(t) => [...t.rows].map((r) => [...r.cells].map((c) => c.textContent))")

"""How fast the pages feel in Chromium on loopback: `python -m benchmarks.browser [PAGE ...]`."""

import sys
import tempfile
import time
from statistics import median
from typing import Any

from tests.browser.driver import Visitor, chromium, serve

PAGES = {
    "overfitting": "Learn",
    "bias-variance": "Learn",
    "choosing-lambda": "Learn",
    "norms": "Learn",
    "geometry": "Learn",
    "soft-threshold": "Learn",
    "descent": "Learn",
    "grouping": "Learn",
    "classification": "Learn",
    "data": "Fit",
    "path": "Fit",
    "cross-validation": "Fit",
    "stability": "Fit",
    "model": "Fit",
    "pitfalls": "Lab",
    "solvers": "Lab",
}
WIDE = "data=simulated&sim_p=400&penalty=elastic-net"
# Lessons that open on an example of their own, and what turns them to the sidebar's data.
ON_DATA = {"geometry": "&on=data", "soft-threshold": "&on=data", "grouping": "&view=data"}

# Moves the scrubber, or presses Play, for a second and a half, and counts the frames drawn.
FRAME_RATE = """(playing) => new Promise((done) => {
    const range = document.querySelector(".sl-player input[type=range]");
    const play = document.querySelector(".sl-play");
    let [frames, start] = [0, null];
    const tick = (now) => {
        start ??= now;
        if (now - start >= 1500) return done(1000 * frames / (now - start));
        frames++;
        if (!playing) {
            range.value = frames % (Number(range.max) + 1);
            range.dispatchEvent(new Event("input"));
        } else if (play.textContent === "Play") play.click();
        requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
})"""

# From the release of the mouse button until the first new picture (on /data, the table) has
# been painted.
STOPWATCH = """() => {
    window.elapsed = null;
    window.watch?.disconnect();
    let start;
    const released = (event) => (start = event.timeStamp);
    addEventListener("pointerup", released, { once: true, capture: true });
    const table = () => location.pathname === "/data" && document.querySelector("canvas");
    const drawn = ({ target, type }) =>
        type === "attributes" ? target.matches('.sl-player[aria-busy="false"]') : table();
    window.watch = new MutationObserver((changes) => {
        if (!start || !changes.some(drawn)) return;
        window.watch.disconnect();
        requestAnimationFrame(() => setTimeout(() => (window.elapsed = performance.now() - start)));
    });
    const watched = { subtree: true, childList: true, attributeFilter: ["aria-busy"] };
    window.watch.observe(document.body, watched);
}"""


def timed_click(visitor: Visitor, target: Any) -> float | None:
    """Milliseconds until the picture changed, if it did."""
    visitor.page.evaluate(STOPWATCH)
    target.click()
    visitor.page.wait_for_timeout(400)  # Asking the page anything now would slow it down.
    elapsed: float | None = visitor.settle().page.evaluate("window.elapsed")
    return elapsed


def control_times(visitor: Visitor) -> list[float]:
    """Every penalty and every one-click experiment, each for the first time on this page."""
    sidebar = visitor.page.get_by_test_id("stSidebar")
    targets = [sidebar.get_by_text(name, exact=True) for name in ("Ridge", "Elastic net")]
    targets += visitor.page.locator(".st-key-trials button:visible").all()
    times = [timed_click(visitor, target) for target in targets if target.is_visible()]
    return [elapsed for elapsed in times if elapsed is not None]


def frame_rates(visitor: Visitor) -> list[float | None]:
    if not visitor.page.locator(".sl-player input[type=range]").first.is_visible():
        return [None, None]
    visitor.player.get_by_label("Speed").select_option("4")
    return [visitor.page.evaluate(FRAME_RATE, playing) for playing in (False, True)]


def measure_page(browser: Any, url: str, page: str) -> tuple[list[float | None], list[float]]:
    visitor = Visitor(browser, url)
    sizes: list[int] = []
    visitor.page.on("websocket", lambda ws: ws.on("framereceived", lambda m: sizes.append(len(m))))
    switch = timed_click(visitor, visitor.open().menu_link(PAGES[page], page))
    controls = control_times(visitor) if visitor.player.count() else []
    rates = frame_rates(visitor.open(page))
    rates += frame_rates(visitor.open(f"{page}?{WIDE}{ON_DATA.get(page, '')}"))
    visitor.context.close()
    return [*rates, median(controls) if controls else None, switch, max(sizes) / 1000], controls


def first_picture(browser: Any, kernels: str) -> float:
    """Seconds from starting the server's process until the home page has drawn."""
    visitor = Visitor(browser, "")
    start = time.perf_counter()
    with serve(env={"NUMBA_CACHE_DIR": kernels}) as server:
        visitor.page.goto(server.url)
        visitor.page.locator('.sl-player[aria-busy="false"]').wait_for(timeout=120_000)
        elapsed = time.perf_counter() - start
    visitor.context.close()
    return elapsed


def main() -> None:
    print("| Page | Scrub, fps | Play, fps | Scrub, 400 features | Play, 400 features ", end="")
    print("| Control, ms | Switch, ms | Largest message, kB |\n|---" + "|--:" * 7 + "|")
    everything = []
    with chromium() as browser:
        with serve() as server:
            for page in sys.argv[1:] or PAGES:
                row, controls = measure_page(browser, server.url, page)
                everything += controls
                cells = ["–" if value is None else f"{value:.0f}" for value in row]
                print(f"| `/{page}` | {' | '.join(cells)} |", flush=True)
        print(f"\nMedian of all {len(everything)} controls: {median(everything):.0f} ms.")
        if not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as kernels:
                print(f"The very first start: {first_picture(browser, kernels):.1f} s.")
                later = median(first_picture(browser, kernels) for _ in range(3))
                print(f"First picture after a later start: {later:.1f} s (median of 3).")


if __name__ == "__main__":
    main()

"""How fast the pages feel in Chromium on loopback: `python -m benchmarks.browser --help`."""

import argparse
import math
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

from tests.browser.driver import ROOT, STREAMLIT_RUN, Visitor, chromium, serve
from tests.browser.hands import place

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
# These open on their guide otherwise.
FREE = dict.fromkeys(["overfitting", "choosing-lambda", "classification"], "guide=0")
DRAGGED = """overfitting?guide=0 overfitting?guide=0&fresh=1 bias-variance choosing-lambda?guide=0
norms norms?view=ball geometry geometry?compare=1 geometry?view=surface soft-threshold
descent?on=toy grouping classification?guide=0""".split()  # noqa: SIM905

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
    visitor.page.wait_for_timeout(500)  # Asking the page anything now would slow it down.
    elapsed: float | None = visitor.settle().page.evaluate("window.elapsed")
    return elapsed


def control_times(visitor: Visitor) -> list[float]:
    """Every penalty and every one-click experiment, each for the first time on this page."""
    choices = visitor.page.get_by_test_id("stButtonGroup")
    targets = [choices.get_by_text(name, exact=True).first for name in ("Ridge", "Elastic net")]
    trials = visitor.page.locator(".st-key-trials button:visible")
    targets += trials.filter(has_not_text="Start the guide").all()
    times = [timed_click(visitor, target) for target in targets if target.is_visible()]
    return [elapsed for elapsed in times if elapsed is not None]


def frame_rates(visitor: Visitor) -> list[float | None]:
    if not visitor.page.locator(".sl-player input[type=range]").first.is_visible():
        return [None, None]
    visitor.player.get_by_label("Speed").select_option("4")
    return [visitor.page.evaluate(FRAME_RATE, playing) for playing in (False, True)]


def pages(browser: Any, names: list[str]) -> None:
    print("| Page | Scrub, fps | Play, fps | Scrub, 400 features | Play, 400 features ", end="")
    print("| Switch, ms | Largest message, kB |\n|---" + "|--:" * 6 + "|")
    with serve() as server:
        for page in names:
            visitor, sizes = Visitor(browser, server.url), list[int]()
            visitor.page.on("websocket", partial(_note_sizes, sizes))
            switch = timed_click(visitor, visitor.open().menu_link(PAGES[page], page))
            rates = frame_rates(visitor.open(f"{page}?{FREE.get(page, '')}"))
            rates += frame_rates(visitor.open(f"{page}?{WIDE}{ON_DATA.get(page, '')}"))
            visitor.context.close()
            cells = ["–" if x is None else f"{x:.0f}" for x in (*rates, switch, max(sizes) / 1000)]
            print(f"| `/{page}` | {' | '.join(cells)} |", flush=True)


def _note_sizes(sizes: list[int], socket: Any) -> None:
    socket.on("framereceived", lambda message: sizes.append(len(message)))


def updates_a_second(visitor: Visitor, held: Any) -> float:
    """How often the picture is drawn anew from Python, while the mouse swings for two seconds."""
    mouse, (x, y) = visitor.page.mouse, place(held)
    mouse.move(x, y)
    mouse.down()

    def swing(seconds: float) -> int:
        start = time.perf_counter()
        while (now := time.perf_counter() - start) < seconds:
            mouse.move(x + 50 * math.sin(6 * now), y + 6 * math.sin(9 * now))
        return int(visitor.player.get_attribute("data-previews") or 0)

    before = swing(0.5)
    rate = (swing(2.0) - before) / 2
    mouse.up()
    visitor.settle()
    return rate


def dragging(browser: Any, names: list[str]) -> None:
    print("| View | A point, updates a second | A slider |\n|---|--:|--:|")
    with serve() as server:
        visitor = Visitor(browser, server.url).open()
        for link in (link for link in DRAGGED if link.partition("?")[0] in names):
            rates = []
            for selector in ".sl-active .sl-handle", ".sl-slider input":
                held = visitor.open(link).player.locator(selector)
                # A slider changes the picture only at its stops, so take the one that has most.
                stops = held.evaluate_all("(all) => all.map((one) => Number(one.max ?? 0))")
                held = held.nth(stops.index(max(stops))) if stops else held
                rates.append(f"{updates_a_second(visitor, held):.0f}" if held.count() else "–")
            print(f"| `/{link}` | {' | '.join(rates)} |", flush=True)
        visitor.context.close()


def controls(browser: Any, names: list[str], checkouts: list[Path]) -> None:
    """The checkouts take turns on each page, so that they meet the same machine."""
    times: list[list[float]] = [[] for _ in checkouts]
    with ExitStack() as stack:
        servers = [stack.enter_context(serve(command=_command(each))) for each in checkouts]
        print(f"| Control, median in ms | {' | '.join(each.name for each in checkouts)} |")
        for page in (page for page in names if page not in ("data", *FREE)):
            medians = []
            for server, so_far in zip(servers, times, strict=True):
                visitor = Visitor(browser, server.url).open(page)
                found = control_times(visitor)
                visitor.context.close()
                so_far += found
                medians.append(f"{median(found):.0f}" if found else "–")
            print(f"| `/{page}` | {' | '.join(medians)} |", flush=True)
    print("| All |", *(f"{median(each):.0f}, of {len(each)} |" for each in times))


def _command(checkout: Path) -> list[str]:
    return [*STREAMLIT_RUN[:-1], str(checkout.resolve() / "app.py")]


def first_picture(browser: Any, checkout: Path, kernels: str, address: str) -> float:
    """Seconds from starting the server's process until the page has drawn."""
    visitor = Visitor(browser, "")
    start = time.perf_counter()
    with serve(command=_command(checkout), env={"NUMBA_CACHE_DIR": kernels}) as server:
        visitor.page.goto(f"{server.url}/{address}")
        visitor.page.locator('.sl-player[aria-busy="false"]').wait_for(timeout=120_000)
        elapsed = time.perf_counter() - start
    visitor.context.close()
    return elapsed


def starts(browser: Any, checkouts: list[Path]) -> None:
    for checkout in checkouts:
        with tempfile.TemporaryDirectory() as kernels:
            drawn = partial(first_picture, browser, checkout, kernels)
            very_first = drawn("")
            later = [median(drawn(address) for _ in range(3)) for address in ("", "path")]
        print(f"{checkout.name}: the very first start {very_first:.1f} s; later ones", end=" ")
        print(f"{later[0]:.1f} s, or {later[1]:.1f} s to /path (medians of 3).")


def main() -> None:
    parts = ["pages", "dragging", "controls", "starts"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", default=[*PAGES])
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--against", type=Path, help="another checkout, to time in the same run")
    options = parser.parse_args()
    checkouts = [ROOT, *filter(None, [options.against])]
    with chromium() as browser:
        runs = {
            "pages": partial(pages, browser, options.pages),
            "dragging": partial(dragging, browser, options.pages),
            "controls": partial(controls, browser, options.pages, checkouts),
            "starts": partial(starts, browser, checkouts),
        }
        for part in options.only:
            runs[part]()
            print()


if __name__ == "__main__":
    main()

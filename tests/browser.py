"""Headless Chromium, with no network."""

import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@contextmanager
def chromium():
    program = shutil.which("chromium")
    if program is None:
        raise RuntimeError("chromium is not on the PATH; `make tools` gets it")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET.split())
        yield browser.new_context(offline=True, viewport={"width": 1500, "height": 1000})
        browser.close()


def open_report(page, folder):
    page.goto(Path(folder, "report.html").absolute().as_uri())
    page.wait_for_selector("body[data-ready]")


def visit(page, settings):
    """Puts settings into the address of an open report, and waits until it shows them."""
    script = """settings => new Promise(done => {
        scrollTo(0, 0);
        if (location.hash.slice(1) === settings) return done();
        addEventListener("hashchange", () => done(), {once: true});
        location.hash = settings;
    })"""
    page.evaluate(script, settings)


@contextmanager
def watched(page):
    """Fails if the page raises, opens a dialog, or asks for anything but itself."""
    troubles = []
    listeners = {
        "pageerror": lambda error: troubles.append(error),
        "dialog": lambda dialog: troubles.append(dialog.message) or dialog.dismiss(),
        "console": lambda message: message.type == "error" and troubles.append(message.text),
        "request": lambda sent: is_own(sent.url) or troubles.append(sent.url),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield page
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert troubles == []


def is_own(address):
    return address.endswith("report.html") or address.startswith("blob:")


def table_ids(page, table="#designs"):
    return page.locator(f"{table} tbody tr").evaluate_all("rows => rows.map(row => row.dataset.id)")


def front_ids(page):
    rows = page.locator("#designs tbody tr", has=page.get_by_text("front", exact=True))
    return rows.evaluate_all("rows => rows.map(row => row.dataset.id)")


def traces(page, kind):
    """Each has the `x`, the `y`, the `bars` and the `ids` of what it draws."""
    script = """kind => onChart.traces.filter(trace => trace.kind === kind)
        .map(({x, y, bars, points}) => ({x, y, bars, ids: points.map(point => data.ids[point])}))"""
    return page.evaluate(script, kind)


def drawn_ids(page, kind):
    return [drawn for trace in traces(page, kind) for drawn in trace["ids"]]


def marker_centres(page, kind):
    """By id, where the browser has drawn each marker of a kind of trace."""
    script = """markers => markers.map(marker => {
        const {e, f} = marker.getScreenCTM();
        return [data.ids[marker.dataset.point], e, f];
    })"""
    markers = page.locator(f"#chart [data-kind={kind}] [data-point]").evaluate_all(script)
    return {name: (x, y) for name, x, y in markers}

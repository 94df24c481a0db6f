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

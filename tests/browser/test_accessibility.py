"""Follow every link from the home page, and check one page of each kind."""

from pathlib import Path
from urllib.parse import urlsplit

import axe_playwright_python
from django.urls import resolve

from tests.conftest import SMALL_MODEL

AXE = (Path(axe_playwright_python.__file__).parent / "axe.min.js").read_text()
GRAVE = ("serious", "critical")
LINKS = "[...document.querySelectorAll('a[href]')].map(link => link.href)"


def crawl(page, site):
    """Yield each kind of page once, while the tab shows it. Datasets and campaigns count by name."""
    waiting, seen = [f"{site.url}/", f"{site.url}/sign-in/"], set()
    while waiting:
        address = waiting.pop(0)
        if not address.startswith(site.url):
            continue
        match = resolve(urlsplit(address).path)
        kind = match.route, match.kwargs.get("name") if match.url_name in ("dataset", "annotate") else None
        if kind in seen:
            continue
        seen.add(kind)
        headers = page.request.get(address).headers
        if headers["content-type"].startswith("text/html") and "content-disposition" not in headers:
            assert page.goto(address).ok, address
            waiting += page.evaluate(LINKS)
            yield address.removeprefix(site.url)


def faults_of(page):
    page.evaluate(AXE)
    page.emulate_media(color_scheme="light")
    found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    page.emulate_media(color_scheme="dark")
    found += page.evaluate("axe.run({resultTypes: ['violations'], runOnly: ['color-contrast']})")["violations"]
    faults = [f"{one['id']}: {one['nodes'][0]['html'][:100]}" for one in found if one["impact"] in GRAVE]
    return faults + ["wider than the screen"] * page.evaluate("document.documentElement.scrollWidth > innerWidth")


def test_every_page_passes_axe_and_fits_a_phone(site, tab, write, tmp_path):
    site.run("demo", "--no-serve", "--model", SMALL_MODEL)
    site.run(
        "import", write("The dog ran to the old gate.\nIt barked at us all day.\n"), "--name", "c", "--format", "text"
    )
    site.run("release", "simlex-999", "1.0")
    page = tab(site.serve("serve", "--no-worker"), viewport={"width": 360, "height": 740})
    found = {path: faults_of(page) for path in crawl(page, site)}
    assert {path: faults for path, faults in found.items() if faults} == {}
    assert len(found) > 45

"""The built HTML pages, in Chromium in offline mode."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

# Code cells are excluded: the Sphinx theme styles them, and checking every token takes minutes.
AXE_CONTEXT = {"include": ["article"], "exclude": [".cell_input"]}
MAX_PAGE_BYTES = 3_000_000


@pytest.fixture
def page(browser):
    """An offline browser page. A JavaScript error or a network request fails the test."""
    context = browser.new_context(offline=True)
    page = context.new_page()
    errors = []

    def record_network_request(request):
        if not request.url.startswith(("file:", "data:")):
            errors.append(request.url)

    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", record_network_request)
    yield page
    context.close()
    assert errors == []


@pytest.fixture
def html_directory(build_directory):
    return build_directory / "html"


def test_pages_load_with_heading_and_described_images(html_directory, page):
    page_paths = [
        path for path in html_directory.glob("*/*.html") if not path.parent.name.startswith("_")
    ]
    assert {"welcome", "01_search_alarms"} <= {path.stem for path in page_paths}
    for path in page_paths:
        assert path.stat().st_size < MAX_PAGE_BYTES
        page.goto(path.as_uri())
        expect(page.locator("article h1").first).to_be_visible()
        assert page.locator("article img").evaluate_all(
            "images => images.every(image => image.naturalWidth && image.alt.includes(' '))"
        )


@pytest.mark.parametrize(("colour_scheme", "viewport_width"), [("light", 1300), ("dark", 390)])
def test_pages_pass_accessibility_checks_and_fit_viewport(
    html_directory, page, colour_scheme, viewport_width
):
    axe = Axe()
    serious_violations = []
    page.goto((html_directory / "search.html").as_uri())
    page.emulate_media(color_scheme=colour_scheme)
    page.set_viewport_size({"width": viewport_width, "height": 800})
    for path in [*html_directory.glob("book/*.html"), *html_directory.glob("chapters/*.html")]:
        page.goto(path.as_uri())
        expect(page.locator(".controls:not([data-state])")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport_width, path.name
        axe_results = axe.run(page, AXE_CONTEXT, {"resultTypes": ["violations"]})
        serious_violations += [
            (path.stem, violation["id"], violation["nodes"][0]["html"][:150])
            for violation in axe_results.response["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
    assert serious_violations == []


def test_welcome_page_shows_scoreboard_and_interactive_control(html_directory, page):
    page.goto((html_directory / "book/welcome.html").as_uri())
    expect(page.locator("article img[alt*=verdict]")).to_be_visible()
    initial_state = page.locator(".controls[data-state]").get_attribute("data-state")
    page.get_by_label("Lag (weeks)").press("Home")
    expect(page.locator(".controls")).not_to_have_attribute("data-state", initial_state)


def test_chapter_page_contains_no_log_output(html_directory, chapter):
    page_html = (html_directory / f"chapters/{chapter.stem}.html").read_text(encoding="utf-8")
    for log_marker in ('class="output stderr', "it/s]", "Warning:"):
        assert log_marker not in page_html


def test_control_inputs_redraw_their_chart(html_directory, page, chapter):
    page.goto((html_directory / f"chapters/{chapter.stem}.html").as_uri())
    controls = page.locator(".controls").all()
    assert controls
    for control in controls:
        expect(control.locator(".chart-caption")).not_to_be_empty()
        for field in control.locator("input, select").all():
            distinct_svgs = {control.locator("svg").inner_html()}
            for key in ("End", "Home"):
                field.press(key)
                page.evaluate("new Promise(requestAnimationFrame)")
                distinct_svgs.add(control.locator("svg").inner_html())
            assert len(distinct_svgs) > 1
            assert not any("NaN" in svg for svg in distinct_svgs)


def test_chart_accessible_name_is_its_alt_text(html_directory, page):
    page.goto((html_directory / "chapters/01_search_alarms.html").as_uri())
    control = page.locator(".controls[data-state]").first
    payload = json.loads(control.locator("script").text_content())
    expect(control.locator(".chart")).to_have_attribute("aria-label", payload["alt_text"])


def test_chart_resizes_with_viewport(html_directory, page):
    page.goto((html_directory / "chapters/01_search_alarms.html").as_uri())
    for viewport_width in (420, 1400):
        page.set_viewport_size({"width": viewport_width, "height": 800})
        page.wait_for_function(
            "() => { const chart = document.querySelector('.chart');"
            "return chart?.querySelector('svg')?.getAttribute('width') == chart.clientWidth }"
        )


def test_mathml_fraction_renders_numerator_above_denominator(html_directory, page):
    page.goto((html_directory / "chapters/01_search_alarms.html").as_uri())
    operands = page.locator("mfrac").first.locator("> *").all()
    numerator_box, denominator_box = (operand.bounding_box() for operand in operands)
    assert numerator_box["y"] + numerator_box["height"] <= denominator_box["y"]


def test_search_returns_matching_chapter(html_directory, page):
    page.goto((html_directory / "search.html").as_uri() + "?q=anosmia")
    expect(page.locator("ul.search a").first).to_contain_text("Can searches warn")

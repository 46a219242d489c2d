"""The page, driven in real browsers."""

import shutil

import pytest

sync_api = pytest.importorskip("playwright.sync_api")

TEXT = (
    "\U0001f600 The plant, the company said, will close because demand has fallen. "
    "However, nobody has typed <script>document.title='hacked'</script> here.\n\n"
    "    If it snows, then we stay. We left as soon\nas it rained.\n\n"
    "Where did you grow up? I grew up on a farm."
)


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    path = shutil.which(request.param) or pytest.skip(f"{request.param} is not on the PATH")
    with sync_api.sync_playwright() as playwright:
        channel = "moz-firefox" if request.param == "firefox" else None
        yield playwright[request.param].launch(executable_path=path, channel=channel)


@pytest.fixture
def show(browser, tmp_path):
    tab = browser.new_page()
    tab.set_default_timeout(10_000)

    def opened(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        tab.goto((tmp_path / "page.html").as_uri())
        return tab

    yield opened
    tab.close()


@pytest.fixture
def page(show, parser):
    return show(parser(TEXT, non_explicit=True).to_html())


def marked(page, role):
    return "|".join(page.locator(f"main .{role}").all_inner_texts())


def reachable(page):
    return [x.get_attribute("aria-label") for x in page.locator('main [tabindex="0"]').all()]


def in_view(page, selector):
    """Say whether the middle of an element's first line is what a click there would hit."""
    return page.locator(selector).first.evaluate("""(x) => {
        const { left, top, width, height } = x.getClientRects()[0];
        return document.elementFromPoint(left + width / 2, top + height / 2) === x;
    }""")


def test_a_click_highlights_and_quotes_the_arguments(page):
    page.get_by_role("button", name="because").click()
    assert marked(page, "arg1").endswith("The plant|will close")
    assert marked(page, "arg2") == "demand has fallen"
    shown = page.locator("#chosen").inner_text()
    assert "Contingency.Cause.Reason, confidence 0." in shown and "the company said" in shown
    assert "The plant \u2026 will close" in shown and "Arg2, cause demand has fallen" in shown
    assert page.title() == "Discourse relations" and "<script>" in page.locator("main").inner_text()


def test_the_keyboard_reaches_the_connectives_that_pass_the_filter(page):
    page.select_option("#sense", "Comparison")
    page.focus("#sense")
    while not page.evaluate("document.activeElement.matches('[role=button]')"):
        page.keyboard.press("Tab")  # Firefox also stops at the text, which scrolls
    assert marked(page, "connective") == "However"
    page.keyboard.press("Escape")
    assert marked(page, "arg2") == ""


def test_the_filter_has_every_level_with_its_count(show, parser):
    page = show(parser(TEXT).to_html())
    options = page.locator("option").all_inner_texts()
    assert {"Contingency (2)", "Contingency.Cause (1)", "Contingency.Condition (1)"} < set(options)
    page.select_option("#sense", "Contingency.Condition")
    assert reachable(page) == ["If then"]


def test_after_back_the_menu_and_the_marks_agree(page, browser):
    everything = reachable(page)
    page.select_option("#sense", "Comparison")
    if browser.browser_type.name == "chromium":
        page.goto("about:blank")
        page.go_back()
    else:  # Playwright loses a page that Firefox has cached, but a reload restores the menu too
        page.reload()
    page.wait_for_timeout(300)
    assert reachable(page) == (["However"] if page.input_value("#sense") else everything)


def test_on_a_phone_nothing_covers_the_focus_or_the_arguments(show, parser):
    page = show(parser("\n\n".join([TEXT] * 4)).to_html())
    page.set_viewport_size({"width": 390, "height": 640})
    page.get_by_role("button").last.focus()
    for _ in reachable(page)[1:]:
        page.keyboard.press("Shift+Tab")
        assert all(in_view(page, x) for x in (":focus", "main .arg1", "main .arg2"))
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_text_copies_and_is_found_as_it_was_written(page):
    assert "Hypophora" in reachable(page)
    copied = page.locator("article p").evaluate(
        "(x) => (getSelection().selectAllChildren(x), getSelection().toString())"
    )
    assert copied == TEXT
    assert page.evaluate("getSelection().empty(), window.find('will close because demand')")
    assert "Hypophora: a question" in page.locator("#chosen").inner_text()


def test_a_connective_flows_across_a_line_break(page):
    lines = page.get_by_role("button", name="as soon as").evaluate(
        "(x) => [...x.getClientRects()].map((box) => Math.round(box.left))"
    )
    assert lines[-1] < lines[0]


def test_several_documents_get_contents(show, cli, tmp_path):
    for name, text in (("long", TEXT * 9), ("short", "We left because it rained.")):
        (tmp_path / f"{name}.txt").write_text(text, encoding="utf-8")
    page = show(
        cli("segment", tmp_path / "long.txt", tmp_path / "short.txt", "--format", "html").out
    )
    assert page.title() == "Discourse relations: long, short"
    assert page.locator("#contents li").last.inner_text() == "short: 1 relation"
    page.get_by_role("link", name="short").click()
    assert in_view(page, "#document-2 h2")


def test_a_page_without_relations_says_so(show, parser):
    assert "No relations" in show(parser("It is May.").to_html()).locator("#chosen").inner_text()


def test_a_notebook_gets_a_working_frame(show, parser):
    frame = show(parser(TEXT)._repr_html_()).frame_locator("iframe")
    frame.get_by_role("button", name="because").click()
    assert marked(frame, "arg2") == "demand has fallen"

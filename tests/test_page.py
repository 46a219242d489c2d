import shutil

import pytest

sync_api = pytest.importorskip("playwright.sync_api")

TEXT = (
    "\U0001f600 The plant, the company said, will close because demand has fallen. "
    "However, nobody has typed <script>document.title='hacked'</script> here."
)


@pytest.fixture
def page(parser):
    chromium = shutil.which("chromium") or pytest.skip("chromium is not on the PATH")
    with sync_api.sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        tab.set_content(parser(TEXT).to_html())
        yield tab


def marked(page, role):
    return "|".join(page.locator(f"main .{role}").all_inner_texts())


def test_a_click_highlights_the_arguments_with_their_gaps(page):
    page.get_by_role("button", name="because").click()
    assert marked(page, "arg1").endswith("The plant|will close")
    assert marked(page, "arg2") == "demand has fallen"
    assert "Contingency.Cause.Reason, confidence 0." in page.locator("#chosen").inner_text()
    assert page.title() == "Discourse relations" and "<script>" in page.locator("main").inner_text()


def test_the_keyboard_reaches_the_connectives_that_pass_the_filter(page):
    page.select_option("#sense", "Comparison")
    page.focus("#sense")
    page.keyboard.press("Tab")
    assert marked(page, "connective") == "However"
    page.keyboard.press("Escape")
    assert marked(page, "arg2") == ""


def test_a_notebook_gets_a_working_frame(page, parser):
    page.set_content(parser(TEXT)._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="because").click()
    assert marked(frame, "arg2") == "demand has fallen"

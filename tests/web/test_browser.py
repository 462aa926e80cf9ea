"""Each flow of the workbench, in headless Chromium, against a server that the test starts."""

import re
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest

import wenmai
from wenmai import progress
from wenmai.corpus.hits import find
from wenmai.mining.distribution import dispersion
from wenmai.web.pages import start
from wenmai.web.server import Server

sync_api = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = sync_api.expect
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")
# A first run compiles its kernels while the page waits.
PATIENCE = 180_000


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, corpus_path, request):
    """The test fails if a script does, or if the page asks anything of another address."""
    path = corpus_path.with_name("new") if "empty" in request.fixturenames else corpus_path
    faults = []
    with (
        Server(path, 0) as server,
        browser.new_context(base_url=server.url, locale="en") as context,
    ):
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.on("pageerror", faults.append)
        own = (server.url, "blob:", "data:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        yield page
        assert page.evaluate("window.ran") is None
    assert not faults


@pytest.fixture
def empty():
    """Serve a folder that holds no corpus yet."""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def saved(page, name, within="main"):
    with page.expect_download() as download:
        press(page.locator(within), name)
    return Path(download.value.path()).read_text("utf-8-sig")


def drop(page, name, text):
    script = """([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        return transfer;
    }"""
    transfer = page.evaluate_handle(script, [name, text])
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": transfer})


def click_point(page, selector):
    """Plotly's marks lie under a layer that takes the clicks."""
    page.locator(selector).first.hover(force=True)
    expect(page.locator(".hovertext").first).to_be_visible()
    page.mouse.down()
    page.mouse.up()


def test_start_previews_cancels_and_mines(page, empty, monkeypatch):
    mine = start.mine

    def endless(*_, **__):
        monkeypatch.setattr(start, "mine", mine)
        progress.stage("Reading")
        while not threading.Event().wait(0.02):
            progress.advance()

    monkeypatch.setattr(start, "mine", endless)
    page.goto("/")
    drop(page, "<i>posts.csv", "text,note\n我住台中,第一則\n貓在睡覺,第二則\n")
    expect(page.locator(".chosen")).to_contain_text("<i>posts.csv")
    expect(page.locator(".sample th")).to_have_text(["textText", "note"])
    page.get_by_label("Text").first.select_option("note")
    expect(page.locator(".sample th")).to_have_text(["text", "noteText"])
    press(page, "Mine these files")
    expect(page.locator(".progress")).to_contain_text("Reading")
    press(page, "Cancel")
    expect(page.locator(".toast")).to_contain_text("Cancelled")
    press(page, "Mine these files")
    page.locator(".facts a").first.click()
    expect(page.locator(".documents p")).to_have_text(["第一則", "第二則"])


def test_one_filter_serves_all_views_and_lives_in_the_url(page, corpus_path):
    business = wenmai.Corpus(corpus_path).select("board=business")
    top = wenmai.words(business, content=True).to_dict("records")[0]
    page.goto("/search")
    press(page, "+ Filter")
    page.get_by_label("Column").select_option("board")
    page.locator(".offered").get_by_role("button", name="business").click()
    expect(page.locator(".size")).to_contain_text(f"{len(business)} of")
    page.get_by_role("link", name="Words", exact=True).click()
    assert saved(page, "CSV").split("\n")[1].startswith(f"{top['word']},{top['count']},")
    assert top["word"] in saved(page, "SVG")
    click_point(page, ".chart .point")
    expect(page.locator("td.match")).to_have_count(top["count"])
    page.reload()
    expect(page.locator("td.match")).to_have_count(top["count"])
    page.go_back()
    expect(page.locator("td.term").first).to_have_text(top["word"])


def test_the_concordance_is_aligned_sorted_and_worked_by_keyboard(page):
    page.goto("/concordance")
    expect(page.get_by_label("Word or phrase")).to_be_focused()
    page.keyboard.type("the")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Right").press("Enter")
    expect(page.locator("th.right[aria-sort] button")).to_be_focused()
    firsts = [
        (text.lower().split() or [""])[0] for text in page.locator("td.right").all_inner_texts()
    ]
    firsts = [word for word in firsts if word.isalpha()]
    assert len(firsts) > 5
    assert firsts == sorted(firsts)
    assert len({cell.bounding_box()["x"] for cell in page.locator("td.match").all()[:8]}) == 1
    line = page.locator("td.match a").first
    line.press("Enter")
    expect(page.locator(".drawer .current")).to_have_text(re.compile("^the$", re.I))
    page.keyboard.press("Escape")
    expect(line).to_be_focused()


def test_an_input_method_types_and_highlights_fall_right_after_emoji(page):
    page.goto("/search")
    expect(page.get_by_label("Words to find")).to_be_focused()
    session = page.context.new_cdp_session(page)
    session.send(
        "Input.imeSetComposition", {"text": "ㄋㄧㄡˊ", "selectionStart": 4, "selectionEnd": 4}
    )
    picking = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    session.send("Input.dispatchKeyEvent", picking)
    session.send("Input.insertText", {"text": "牛丼"})
    assert "q=" not in page.url
    page.keyboard.press("Enter")
    found = page.locator(".documents li", has_text="𠮷")
    expect(found.locator("mark")).to_have_text(["牛丼", "牛丼"])
    found.click()
    expect(page.locator(".drawer mark")).to_have_text(["牛丼", "牛丼"])
    page.goto("/concordance?q=野家")
    page.locator("td.match").click()
    expect(page.locator(".drawer .current")).to_have_text("野家")


def test_a_stretch_of_the_dispersion_opens_its_lines(page, corpus_path):
    page.goto("/concordance?q=的")
    corpus = wenmai.Corpus(corpus_path)
    rows = dispersion(corpus, find(corpus, "的")).to_dict("records")
    row = max(rows[1:], key=lambda each: each["hits"])
    bar = f".chart .point:nth-child({rows.index(row) + 1})"
    page.locator(bar).first.hover(force=True)
    expect(page.locator(".hovertext").first).to_have_text(f"{row['start']:.0f}%: {row['hits']}")
    click_point(page, bar)
    expect(page).to_have_url(re.compile(f"offset={row['first']}$"))


def test_markup_shows_as_text(page, markup):
    page.goto("/overview")
    expect(page.locator(".ytick", has_text="<img src=x")).to_be_attached()
    page.get_by_role("link", name="Search", exact=True).click()
    page.get_by_label("Words to find").fill(f"markupword {markup}")
    page.keyboard.press("Enter")
    page.locator(".documents li", has_text="markupword").click()
    expect(page.locator(".drawer h2")).to_have_text(markup)
    expect(page.locator(".drawer .text")).to_contain_text(f"{markup} &amp;lt; </script>")
    expect(page.locator("body img, body b")).to_have_count(0)
    page.goto(f"/documents?where=board={markup}x&label={markup}")
    expect(page.locator(".notice").first).to_contain_text(markup)
    expect(page.locator("body img, body b")).to_have_count(0)


def test_key_words_compare_two_filters(page):
    page.goto("/keywords?where=stance=favor")
    page.get_by_label("Compare with").select_option("filter")
    press(page, "+ Second filter")
    page.get_by_label("Column").select_option("stance")
    page.get_by_label("Value").fill("against")
    press(page, "Apply")
    expect(page.locator(".card h2").first).to_contain_text("against the second filter")
    page.locator("td.term a").first.click()
    expect(page.locator("td.match").first).to_be_visible()


@pytest.mark.parametrize(
    ("view", "point", "behind"),
    [
        ("collocations?q=週休&least=1", ".point", "td.match"),
        ("collocations?network=1", ".trace:last-child .point", "td.match"),
        ("phrases", ".point", "td.match"),
        ("clusters?count=4", ".point", ".documents li"),
        ("topics?count=3&by=stance", ".hm image", ".documents li, .nothing"),
    ],
)
def test_a_point_opens_its_text(page, view, point, behind):
    page.goto(f"/{view}")
    click_point(page, f".chart {point}")
    expect(page.locator(behind).first).to_be_visible()


def test_a_fit_is_kept_by_name_and_becomes_a_column(page, corpus_path):
    page.goto("/topics?count=3")
    page.get_by_label("Keep it").fill("theme")
    press(page, "Keep")
    expect(page.get_by_text("Stored as “theme”")).to_be_visible()
    assert len(wenmai.topics(corpus_path)) == 3
    wenmai.topics(corpus_path, 2, store="later")
    page.get_by_role("link", name="Topics").click()
    expect(page.get_by_text("2 topics")).to_be_visible()
    page.get_by_role("link", name="theme").click()
    expect(page.get_by_text("3 topics")).to_be_visible()
    page.get_by_role("link", name="Codes").click()
    expect(page.get_by_label("Compare by").locator("option").last).to_have_text("later")
    press(page, "+ Filter")
    page.get_by_label("Column").select_option("theme")
    page.locator(".offered").get_by_role("button", name=re.compile("^2")).click()
    size = len(wenmai.Corpus(corpus_path).select("theme=2"))
    expect(page.locator(".size")).to_contain_text(f"{size} of")


def test_codes_are_written_counted_and_kept(page):
    page.goto("/codes?by=stance")
    page.get_by_label("Codebook").fill("food: 牛丼\npay: 薪水 OR pay")
    press(page, "Save and count")
    expect(page.get_by_text("Do the groups differ?")).to_be_visible()
    page.reload()
    page.get_by_role("link", name="food").last.click()
    expect(page.locator(".documents li")).to_have_count(2)


def test_words_are_reviewed_corrected_and_undone(page):
    page.goto("/fix")
    word = page.locator("td.term").first.inner_text()
    kept, split, aliases = (page.locator(".stack .card").nth(n) for n in range(3))
    page.get_by_label(word, exact=True).check()
    press(page, "Reject")
    expect(split.locator(".chip a")).to_have_text([word])
    press(page, "Undo the last change (1)")
    expect(page.locator("td.term").first).to_have_text(word)
    listed = page.locator("td.term").count()
    page.get_by_label("Select all on this page").check()
    press(page, "Accept")
    expect(kept.locator(".chip")).to_have_count(listed)
    aliases.get_by_label("Other names").fill("𠮷野家")
    aliases.get_by_label("Count as").fill("牛丼")
    press(aliases, "Add")
    expect(page.locator(".toast")).to_contain_text("牛丼 4")


def test_the_trend_follows_lists_events_and_labels(page):
    page.goto("/stance")
    page.get_by_label("Words for").fill("支持、贊成")
    page.get_by_label("Words against").fill("反對\n成本")
    page.get_by_label("Events").fill("2024-03-10 公聽會")
    press(page, "Update the trend")
    expect(page.locator(".annotation-text")).to_have_text(["1", "1"])
    expect(page.get_by_text("(1) 公聽會")).to_be_visible()
    against = page.locator(".facts a", has_text="Against").locator("strong")
    before, post = int(against.inner_text()), page.locator(".post p").inner_text()
    page.locator(".post").click()
    page.keyboard.press("2")
    expect(against).to_have_text(str(before + 1))
    assert post[:10] in saved(page, "CSV", ".card:has(.post)")
    press(page, "Undo")
    expect(against).to_have_text(str(before))
    click_point(page, ".card:has-text('Posts by') .point")
    expect(page.locator(".card:has(.documents) h2")).to_contain_text(" · For · ")


def test_stance_says_when_the_filter_leaves_nothing(page):
    page.goto("/stance?has=nowhereword")
    expect(page.locator(".nothing")).to_have_text("No document passes the filter.")


def test_writing_suggests_colours_and_checks(page):
    page.goto("/write")
    draft = page.get_by_label("Draft")
    opening = "😀 Parsing has been widely studied, and can play a important role. "
    draft.fill(opening)
    page.get_by_label("This work").check()
    draft.press_sequentially("In this paper")
    second = page.get_by_role("option").filter(has=page.locator("span")).nth(1)
    phrase = second.locator("span").inner_text()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Tab")
    assert draft.input_value().removeprefix(f"{opening}In this paper").strip() == phrase
    expect(page.locator(".copy span").first).to_have_text(opening.strip())
    expect(page.locator(".copy .shade2")).to_contain_text("In this paper")
    draft.evaluate(
        "box => box.setSelectionRange(box.value.indexOf('play'), box.value.indexOf(' role'))"
    )
    page.locator(".checked").get_by_role("button", name="play an important").click()
    page.reload()
    expect(draft).to_have_value(re.compile("can play an important role"))


def test_references_and_places_are_highlighted_corrected_and_saved(page):
    page.goto("/extract")
    page.get_by_label("Paste text").fill(
        "Okafor, N. (2019). Tides of the north. Journal of Coasts, 14(3), 153-160."
    )
    press(page, "Extract")
    expect(page.locator(".marked [title=Title]")).to_have_text("Tides of the north")
    press(page, "Edit")
    page.get_by_label("Title").fill("Tides")
    expect(page.locator(".marked [title=Title]")).to_have_text("Tides")
    assert "title = {Tides}" in saved(page, "BibTeX")
    page.get_by_role("link", name="Places").click()
    expect(page.get_by_label("County")).to_be_visible()
    drop(page, "a.html", "<h1>😀好日咖啡館</h1><p>😀地址：台北市中山區南京東路二段10號</p>")
    expect(page.locator(".marked [title=Address]")).to_have_text("台北市中山區南京東路二段10號")
    press(page, "Edit")
    page.get_by_label("Name").fill("好日子")
    assert ",好日子," in saved(page, "CSV")


def test_a_recording_shows_its_contour_spectrum_and_score(page, tmp_path):
    soundfile = pytest.importorskip("soundfile")
    times = np.arange(32_000) / 16_000
    voice = sum(np.sin(2 * np.pi * 200 * n * times) / n for n in range(1, 12))
    soundfile.write(tmp_path / "hum.wav", 0.2 * voice * np.sin(3 * np.pi * times) ** 2, 16_000)
    page.goto("/speech")
    page.locator("input[type=file]").first.set_input_files(tmp_path / "hum.wav")
    pitches = [line.split(",")[2] for line in saved(page, "CSV").splitlines()[1:]]
    assert np.median([float(pitch) for pitch in pitches if pitch]) == pytest.approx(200, abs=2)
    click_point(page, ".chart .point:nth-child(60)")
    assert page.locator("audio").evaluate("player => player.currentTime") > 0.5
    page.get_by_role("link", name="Spectra").click()
    expect(page.locator(".xtitle")).to_have_text("Frequency (Hz)")
    page.get_by_role("link", name="Scores").click()
    expect(page.locator(".card:has(h2:text-is('Scores')) td.number")).to_have_text(
        re.compile(r"^\d")
    )


def test_the_interface_and_the_methods_note_turn_chinese(page):
    page.goto("/methods")
    expect(page.locator(".prose")).to_contain_text("Texts were processed with wenmai")
    press(page, "繁體中文")
    expect(page.locator("h1")).to_have_text("方法說明")
    assert saved(page, "TXT").startswith("文本以 wenmai")
    page.goto("/words")
    expect(page.locator(".xtitle")).to_have_text("次數")
    page.goto("/collocations?q=markupw*")
    expect(page.locator(".notice")).to_contain_text("“比對方式")


def test_advice_names_the_pages_controls_and_offers_a_pattern(page):
    page.goto("/collocations?q=markupw*")
    expect(page.locator(".notice")).to_contain_text("“Match as")
    page.goto("/concordance?q=markupw*")
    page.get_by_role("link", name="1 hit").click()
    expect(page.locator("td.match")).to_have_text("markupword")


def test_files_are_removed_after_a_question_and_added_again(page):
    page.goto("/start")
    files = page.locator(".card:has-text('Files in this corpus') tbody tr")
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Remove awkward.csv")
    page.reload()
    page.on("dialog", lambda dialog: dialog.accept())
    for left in (2, 1):
        expect(files).to_have_count(left)
        files.first.get_by_role("button").click()
    expect(page.locator(".menu .idle").first).to_be_visible()
    drop(page, "a.txt", "貓在睡覺")
    press(page, "Mine these files")
    page.locator("a[href='/documents']").first.click()
    expect(page.locator(".documents p")).to_have_text(["貓在睡覺"])


def test_a_codebook_that_is_being_typed_outlasts_a_reload(page):
    page.goto("/codes")
    with page.expect_response(lambda answer: answer.request.method == "POST" and answer.ok):
        page.get_by_label("Codebook").fill("food: 牛丼")
    page.reload()
    expect(page.get_by_label("Codebook")).to_have_value("food: 牛丼")


def test_extract_reads_what_came_last_and_asks_before_losing_corrections(page):
    page.goto("/extract")
    page.get_by_label("Paste text").fill("Li, A. (2001). Pasted. Coasts, 1(3), 1-9.")
    drop(page, "a.txt", "Okafor, N. (2019). Tides. Journal of Coasts, 14(3), 153-160.")
    expect(page.locator(".records")).to_contain_text("Okafor")
    with page.expect_response("**/api/references?*") as again:
        press(page, "Extract")
    assert again.value.json()["table"]["rows"][0]["source"] == "a.txt"
    press(page, "Edit")
    page.get_by_label("Title").fill("Waves")
    page.once("dialog", lambda dialog: dialog.dismiss())
    press(page, "Clear")
    assert "title = {Waves}" in saved(page, "BibTeX")


def test_key_words_of_a_period_open_that_periods_lines(page):
    page.goto("/keywords")
    page.get_by_label("Or compare the groups of").select_option("week")
    count = page.locator(".card:has-text('against the other groups') td.number a").first
    expected = int(count.inner_text())
    count.click()
    expect(page.locator(".card:has(.kwic) h2")).to_contain_text(re.compile(f"^{expected} hit"))


def test_an_open_page_keeps_to_its_post_and_codebook_while_commands_run(page, corpus_path):
    page.goto("/stance")
    shown = page.locator(".post a").inner_text()
    wenmai.remove(corpus_path, ["p002" if shown == "p001" else "p001"])
    with page.expect_response("**/api/labels?*"):
        press(page, "For")
    corpus = wenmai.Corpus(corpus_path)
    assert corpus.ids(corpus.select("stance_labelled=favor").numbers) == [shown]
    page.get_by_role("link", name="Codes").click()
    expect(page.get_by_label("Codebook")).to_be_visible()
    wenmai.codes(corpus_path, {"rest": "週休"}, store="theirs")
    wenmai.remove(corpus_path, ["formula"])
    page.get_by_label("Codebook").fill("food: 牛丼")
    press(page, "Save and count")
    expect(page.locator(".size")).to_contain_text(f"All {len(corpus) - 1} ")
    page.get_by_role("link", name="theirs").click()
    expect(page.get_by_label("Codebook")).to_have_value(re.compile("^rest"))

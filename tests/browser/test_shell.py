"""What holds on every page: address state, repainting, themes, jobs and presenting."""

from core import demo, store
from core.demo import meters
from core.meters import iter_days
from core.runtime.locks import locked
from tests.browser.driver import nudge, settle, traces, visit


def paints(page):
    """Collects what the page posts from now on, but for those that fill in cards off screen."""
    seen = []
    page.on("request", lambda sent: sent.post_data and '"done"' not in sent.post_data and seen.append(sent))
    return seen


def add_portfolio(size):
    with store.edit("site", "meters", "Imported") as draft:
        meters.simulate(draft, size=size)


def test_a_fresh_workspace_opens_on_the_simulated_portfolio(page, serve, home):
    visit(page, f"{serve(home)}benchmark")
    assert "295 buildings" in page.inner_text("#benchmark-finding")
    assert page.get_by_text("Simulated").is_visible()


def test_bad_values_in_the_address_fall_back(page, demo_server):
    visit(page, f"{demo_server}benchmark?k=99&algorithm=x&tab=y&use=z&radius=nan")
    assert page.get_attribute("#benchmark-k [role=slider]", "aria-valuenow") == "3"
    assert "295 buildings" in page.inner_text("#benchmark-finding")


def test_a_link_to_what_is_gone_says_so(page, demo_server):
    visit(page, f"{demo_server}savings?dataset=gone")
    assert page.inner_text("h1") == "This page has no dataset “gone”"
    visit(page, f"{demo_server}savings?dataset=demo&group=Atlantis")
    assert "the group “Atlantis”, which is not here" in page.inner_text("#page")


def test_an_unknown_page_says_so(page, demo_server):
    visit(page, f"{demo_server}nowhere")
    assert page.get_by_text("There is no such page").is_visible()


def test_a_move_costs_one_request_and_a_quick_drag_skips_positions(page, demo_server):
    visit(page, f"{demo_server}benchmark?k=2")
    requests = paints(page)
    nudge(page, "benchmark-k")
    assert len(requests) == 1

    held = []
    page.route("**/paint", lambda route: held.append(route), times=1)
    for _ in range(7):
        page.keyboard.press("ArrowRight")
    page.wait_for_function("() => wattloom.current.view.k === 10")
    held[0].continue_()
    settle(page)
    assert len(requests) == 3
    assert "10 typical days" in page.inner_text("#benchmark-finding")


def test_warming_up_is_silent_and_draws_no_closed_tab(page, demo_server):
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    visit(page, f"{demo_server}benchmark")
    charts = page.locator(".js-plotly-plot").count()
    page.evaluate("(wattloom.warmUp = warmUp)()")
    page.wait_for_selector("#benchmark-buildings .ag-root", state="attached")
    page.wait_for_timeout(300)
    assert page.locator(".js-plotly-plot").count() == charts
    assert not page.locator(".tab-panel.closed .ag-row").count()
    assert not errors


def test_content_that_the_browser_has_is_not_sent_again(page, demo_server):
    visit(page, f"{demo_server}benchmark")
    with page.expect_response("**/paint") as reply:
        page.click("#benchmark-runner_up")
    assert [id for slot in reply.value.json()["slots"] for id in slot["updates"]] == ["benchmark-heatmap"]


def test_zoom_survives_a_slider_move(page, demo_server):
    visit(page, f"{demo_server}benchmark")
    box = page.locator("#benchmark-heatmap .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 50, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 50, box["y"] + 150, steps=4)
    page.mouse.up()
    nudge(page, "benchmark-k")
    last, first = page.eval_on_selector(
        "#benchmark-heatmap .js-plotly-plot", "(plot) => plot.layout.yaxis.range"
    )
    assert last - first < 150


def test_the_theme_reaches_the_charts_and_is_remembered(page, demo_server):
    def background():
        return page.eval_on_selector("#benchmark-shapes .main-svg", "(chart) => chart.style.background")

    visit(page, f"{demo_server}benchmark")
    light = background()
    page.click("[data-action=toggleTheme]")
    settle(page)
    dark = background()
    visit(page, page.url)
    assert background() == dark != light


def test_a_picture_downloads(page, demo_server):
    visit(page, f"{demo_server}benchmark")
    with page.expect_download() as download:
        page.click("[data-slot=benchmark-shapes] [data-action=downloadPicture]")
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_refit_keeps_the_old_picture_and_can_be_cancelled(page, serve, home):
    add_portfolio(20)
    visit(page, f"{serve(home, WATTLOOM_JOBS='1')}benchmark")
    before = traces(page, "benchmark-shapes")
    with locked("slot-0"):  # no job can run while the only place is taken
        page.evaluate("wattloom.set({days: ['Weekend']})")
        page.get_by_role("button", name="Cancel").click()
        retry = page.get_by_role("button", name="Try again")
        retry.wait_for()
        assert traces(page, "benchmark-shapes") == before
    retry.click()
    settle(page)
    assert traces(page, "benchmark-shapes") != before


def test_an_open_page_picks_up_new_data(page, serve, home):
    add_portfolio(10)
    page.clock.install()
    visit(page, f"{serve(home)}benchmark")
    add_portfolio(20)
    page.clock.fast_forward(11_000)
    buildings = sum(days.complete.any() for days in iter_days(store.dataset("site")))
    page.locator("#benchmark-finding", has_text=f"{buildings} buildings").wait_for()
    assert buildings > 10


def test_a_page_without_data_offers_the_demo(page, serve, home):
    demo.install("regions")
    visit(page, f"{serve(home)}benchmark")
    page.get_by_role("button", name="Try simulated data").click()
    page.locator("#benchmark-finding", has_text="295 buildings").wait_for(timeout=60_000)

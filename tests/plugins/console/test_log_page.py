"""The log and the Lua prompt, in the page and through `hardpoint ctl`."""

import re

import pytest

from support import hardpoint

expect = pytest.importorskip("playwright.sync_api").expect

FILES = {
    "mission.toml": "[host.mod_limits.loud]\nframe_ms = 1000\nlog_lines_per_second = 100000",
    "mods/loud.lua": "function lines(count, text) for n = 1, count do hp.log(text .. ' ' .. n) end end",
    "mods/quiet.lua": "answer = 42",
}
AT_END = "log => log.scrollHeight > log.clientHeight && log.scrollHeight - log.scrollTop - log.clientHeight < 2"


def ctl(console, *args, **options):
    return hardpoint("ctl", "--url", console.link, *args, **options)


def run(page, mod, code):
    page.get_by_role("tab", name="Lua").click()
    page.locator("#lua-mod").select_option(mod)
    page.get_by_label("Lua code").focus()
    page.keyboard.insert_text(code)
    page.keyboard.press("Enter")
    answer = page.locator("#lua-output > div").last
    expect(answer).not_to_contain_text("…")
    return answer.locator("pre")


def accept_lua_errors(console):
    console.problems[:] = [each for each in console.problems if "422" not in each]


def test_an_endless_line_is_cut_off_and_the_mod_runs_on(console):
    page = console.admin()
    expect(run(page, "quiet", "while true do end").last).to_have_text(re.compile("cut off .*100 ms.* quiet runs on"))
    cut = ctl(console, "eval", "quiet", "s = 'x' while true do s = s .. s end")
    assert (cut.returncode, "quiet runs on" in cut.stderr) == (1, True)
    expect(run(page, "quiet", "answer").last).to_have_text("42")
    expect(page.locator("[data-mod=quiet] .status")).to_have_text("running")
    assert console.process.events("mod_failed") == []
    accept_lua_errors(console)


def test_a_snippet_keeps_its_lines_and_prints_in_place(console):
    page, snippet = console.admin(), "-- a comment\nprint('<b>one</b>')\nprint(answer)\nerror('oops')"
    shown = run(page, "quiet", snippet).all_inner_texts()
    assert shown[1:] == ["<b>one</b>\n42", "prompt:4: oops"]
    page.keyboard.press("ArrowUp")
    expect(page.get_by_label("Lua code")).to_have_value(snippet)
    page.keyboard.press("Shift+Enter")
    expect(page.get_by_label("Lua code")).to_have_value(snippet + "\n")
    failed = ctl(console, "eval", "quiet", "-", input=snippet)
    assert (failed.stdout, failed.stderr) == ("<b>one</b>\n42\n", "error: prompt:4: oops\n")
    assert ctl(console, "eval", "quiet", "print('a')\nreturn 2").stdout == "a\n2\n"
    odd = ctl(console, "eval", "quiet", r"print('\255') print(('x'):rep(1e6)) print(3)", check=True).stdout.split("\n")
    assert (len(odd[1]), odd[2]) == (100_003, "... and 1 more")
    accept_lua_errors(console)


def test_the_log_follows_after_a_visit_to_the_lua_tab_unless_scrolled_back(console):
    page = console.admin()
    log = page.locator("#log")

    def visit(text):
        run(page, "loud", f"lines(40, '{text}')")
        expect(log).to_contain_text(f"{text} 40")
        page.get_by_role("tab", name="Events").click()

    for text in ("first", "second"):
        visit(text)
        page.wait_for_function(AT_END, arg=log.element_handle())
    log.evaluate("log => new Promise(done => { log.onscroll = done; log.scrollTop = 0; })")
    visit("third")
    expect(log.locator("li").first).to_be_in_viewport()


def test_warnings_outlive_floods_and_drops_are_shown(console):
    page = console.admin()
    run(page, "quiet", "hp.warn('early warning')")
    for batch in range(6):
        run(page, "loud", f"lines(190, 'batch {batch}')")
    run(page, "loud", "lines(250, 'burst') hp.warn('late warning')")
    page.get_by_role("tab", name="Events").click()
    for each in (page, console.admin()):
        for text in ("early warning", "late warning", "burst 250", "700 info lines hidden"):
            expect(each.locator("#log")).to_contain_text(text)
        dropped = each.locator("#log li", has_text="dropped")
        expect(dropped).to_have_text([re.compile(r"\d{3} info lines dropped"), "50 info lines dropped"])
    printed = ctl(console, "logs").stdout
    assert re.search(r"early warning.* \d{3} info lines dropped.* 50 info lines dropped.*late warning", printed, re.S)


def test_the_log_is_filtered_by_mod(console):
    page = console.admin()
    run(page, "loud", "print('not quiet')")
    ctl(console, "reload", "quiet", check=True)
    run(page, "quiet", "print('hush')")
    page.get_by_role("tab", name="Events").click()
    expect(page.locator("#log")).to_contain_text("not quiet")
    page.get_by_label("Filter by mod").select_option("quiet")
    expect(page.locator("#log")).to_contain_text(re.compile("reloaded quiet.*hush"))
    expect(page.locator("#log")).not_to_contain_text("not quiet")


def test_every_line_gets_a_true_answer(console):
    page = console.admin()
    for code, answer in ("spare = 1", "done"), ("spare +", "ends too soon"), ("print(\u201ca\u201d)", "curly quotes"):
        expect(run(page, "quiet", code).last).to_contain_text(answer)
    assert ctl(console, "eval", "quiet", "spare = 2").stdout == "done\n"
    accept_lua_errors(console)

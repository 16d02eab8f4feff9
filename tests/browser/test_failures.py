from playwright.sync_api import expect


def test_a_part_of_a_page_that_cannot_be_fetched_says_why(page):
    page.visit("/jobs/")
    notice = page.locator("#failure")

    def refresh():
        page.evaluate("htmx.ajax('GET', '/jobs/', '#board').catch(() => {})")

    page.route("**/jobs/", lambda route: route.abort())
    refresh()
    expect(notice).to_contain_text("Cruxmap is not answering")
    page.unroute("**/jobs/")
    refresh()
    expect(notice).to_be_hidden()
    page.context.clear_cookies()
    refresh()
    expect(notice).to_contain_text("Sign in")

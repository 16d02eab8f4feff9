def test_the_docs_page_runs_a_request(page):
    page.visit("/api/v1/docs/")
    page.get_by_placeholder("Filter by tag").fill("jobs")
    route = page.locator("#operations-jobs-jobs_retry_create")
    route.locator(".opblock-summary-control").click()
    route.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/jobs/retry/") as reply:
        route.get_by_role("button", name="Execute").click()
    assert reply.value.status == 202

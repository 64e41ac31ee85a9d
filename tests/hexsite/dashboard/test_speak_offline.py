from playwright.sync_api import expect


def test_speak_says_so_when_the_server_is_down(scripted, open_dashboard):
    server = scripted().start()
    page = open_dashboard(server)
    open_dashboard.expect_failures()
    server.stop()
    page.get_by_role("button", name="Speak", exact=True).click()
    expect(page.locator("#speak-problem")).to_contain_text("Hexsite can't be reached")

def test_pan_zoom_and_click(visit):
    page = visit("/graph/examples/emitted/squares.ll?line=3")
    row = page.locator(".block a").nth(1)
    before = row.bounding_box()
    row.hover()
    page.mouse.down()
    page.mouse.move(100, 300, steps=3)
    page.mouse.up()
    assert row.bounding_box()["x"] < before["x"]
    page.keyboard.press("+")
    assert row.bounding_box()["width"] > before["width"]
    page.click("#fit")
    assert row.bounding_box() == before
    target = row.get_attribute("href")
    row.click()
    page.wait_for_url(f"**{target}")

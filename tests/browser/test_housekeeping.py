from playwright.sync_api import expect


def test_a_dataset_is_renamed_put_away_and_brought_back(site, tab, write):
    site.run("import", write("word1,word2,score\ncat,dog,7\ncup,mug,9\n"), "--name", "pairs")
    page = tab(site.serve("serve", "--no-worker"))
    page.goto(f"{site.url}/datasets/pairs/")
    page.get_by_role("link", name="Rename or put away").click()
    page.get_by_label("New name").fill("my nouns")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_role("alert")).to_contain_text("A name has letters")
    page.get_by_label("New name").fill("nouns")
    page.get_by_role("button", name="Rename").click()
    expect(page).to_have_url(f"{site.url}/datasets/nouns/")

    page.get_by_role("link", name="Rename or put away").click()
    page.get_by_role("button", name="Put away").click()
    expect(page.get_by_role("cell", name="mug")).to_be_visible()
    expect(page.get_by_role("link", name="Edit")).to_have_count(0)
    page.goto(f"{site.url}/datasets/")
    expect(page.get_by_role("link", name="nouns")).to_have_count(0)
    page.get_by_role("link", name="Put away").click()
    page.get_by_role("link", name="nouns").click()
    page.get_by_role("button", name="Bring it back").click()
    expect(page.get_by_role("link", name="Edit")).to_have_count(2)

import csv

from playwright.sync_api import expect

from tests.site import Client

TUPLES = "relatum1,relation,relatum2\ndog,IsA,animal\nwhale,IsA,fish\ncatt,IsA,animal\n"


def published(site, write):
    """Four people agree with each tuple, and a curator other than the admin is at work."""
    site.run("import", write(TUPLES), "--name", "d")
    site.run("campaign", "create", "c", "--dataset", "d", "--task", "relation-rating", "--judgments", 4)
    tuples = [line.replace(",", " ") for line in TUPLES.splitlines()[1:]]
    site.run("campaign", "import", "c", write("".join(f"{item},w{n},5\n" for item in tuples for n in range(4))))
    site.run("campaign", "publish", "c")
    link = site.serve("serve", "--no-worker")
    return link, Client(site.url, site.user("bo", "researcher")["token"])


def row(page, word):
    return page.get_by_role("row").filter(has=page.get_by_role("cell", name=word, exact=True))


def test_a_curator_decides_respells_and_reverts(site, tab, write):
    link, bo = published(site, write)
    page = tab(link)
    page.goto(f"{site.url}/datasets/d/")

    def edit(word):
        row(page, word).get_by_role("link", name="Edit").click()

    def save():
        page.get_by_role("button", name="Save as a revision").click()

    edit("whale")
    page.get_by_label("Status", exact=True).select_option("rejected")
    save()
    site.run("campaign", "exclude", "c", "w0")
    page.goto(f"{site.url}/campaigns/c/publish/")
    expect(page.locator(".lead")).to_contain_text("1 left as a curator decided")
    page.get_by_role("button", name="Publish", exact=True).click()
    expect(row(page, "whale")).to_contain_text("rejected by a curator")
    edit("whale")
    expect(page.get_by_role("row", name="The campaign c")).to_contain_text("5 (3×)")
    page.get_by_label("Let the votes decide the status again").check()
    save()
    expect(row(page, "whale")).to_contain_text("accepted by the votes")

    edit("catt")
    page.get_by_label("First relatum").fill("cat")
    page.get_by_label("only its spelling changed").check()
    save()
    edit("dog")
    page.get_by_label("Relation").fill("Synonim")
    save()
    expect(page.get_by_role("alert")).to_contain_text("Did you mean Synonym?")
    page.get_by_label("Relation").fill("Synonym")
    save()
    expect(row(page, "cat")).to_contain_text("accepted")
    expect(row(page, "dog")).to_contain_text("unrated")

    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="Revert to this: revision 2").click()
    bo.call("PATCH", "datasets/d/rows/tuples/2/", {"values": {"source": "a book"}})
    page.get_by_role("button", name="Revert").click()
    expect(page.locator("main")).to_contain_text("nothing was reverted")
    expect(row(page, "bo")).to_contain_text("Edit whale")
    page.get_by_role("button", name="Revert").click()
    expect(page.locator("main")).to_contain_text("Revision 9 brings back revision 2")


def test_a_stale_sheets_clashes_are_settled_in_the_preview(site, tab, write, tmp_path):
    link, bo = published(site, write)
    site.run("export", "d", "--format", "csv", "--out", path := tmp_path / "d.csv")
    header, *rows = csv.reader(path.read_text().splitlines())
    for uid in (1, 2):
        rows[uid - 1][header.index("source")] = "my notes"
        bo.call("PATCH", f"datasets/d/rows/tuples/{uid}/", {"values": {"source": "a book", "pos": "noun"}})
    rows[2][0] = "cat"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])

    page = tab(link)
    page.goto(f"{site.url}/import/?name=d")
    page.get_by_label("Files").set_input_files(path)
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("button", name="Store it")).to_have_count(0)
    page.get_by_role("link", name="Only the spelling changed").click()
    row(page, "dog · IsA · animal").get_by_label("my notes").check()
    page.get_by_role("button", name="Keep the chosen values").click()
    row(page, "whale · IsA · fish").get_by_label("a book by bo, in revision 4").check()
    page.get_by_role("button", name="Keep the chosen values").click()
    page.get_by_role("button", name="Store it").click()
    stored = bo.call("GET", "datasets/d/rows/tuples/")["results"]
    assert [(row["relatum1"], row["source"], row["pos"], row["votes5"]) for row in stored] == [
        ("dog", "my notes", "noun", 4),
        ("whale", "a book", "noun", 4),
        ("cat", "", "", 4),
    ]

    page.goto(f"{site.url}/datasets/d/merge/")
    bo.call("PATCH", "datasets/d/rows/tuples/1/", {"values": {"tags": "EVENT_2/3"}})
    page.get_by_label("The one that goes").fill("event")
    page.get_by_label("The one that stays").fill("culture")
    page.get_by_role("button", name="Merge").click()
    assert bo.call("GET", "datasets/d/rows/tuples/")["results"][0]["tags"] == [["CULTURE", 2, 3]]

    page.goto(f"{site.url}/datasets/d/rows/relata/2/")
    page.get_by_text("does the same to its 2 tuples").click()
    page.get_by_role("button", name="Remove the relatum and its tuples").click()
    assert site.run("show", "d")["rows"] == 1

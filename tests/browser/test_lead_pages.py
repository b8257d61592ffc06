import re

from playwright.sync_api import expect

from annotation.candidates.ranking.refits import start_refit
from corpora.archiving import set_archived
from jobs.models import Job
from jobs.running import run_ready_jobs
from tests.browser.network import Held
from tests.support.people import unzipped
from tests.support.rewrites import Two, upload_rewrites


def test_a_chosen_folder_keeps_its_folders(project, lead, new_page, tmp_path):
    for path in ("original/x.txt", "original/y.txt", "simple/x.txt", "simple/y.txt"):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(f"The text of {path}.")
    page = new_page(lead)
    page.goto(lead.url("documents"))
    page.get_by_label("Choose a folder").set_input_files(tmp_path)
    page.get_by_role("button", name="Upload").click()
    page.locator("#confirm").click()
    expect(page.locator(".report")).to_contain_text("Sides: original, simple")
    assert sorted(project.topics.values_list("name", flat=True)) == ["x", "y"]


def test_a_dropped_folder_is_read_to_its_depth(project, lead, new_page, tmp_path):
    (tmp_path / "news" / "storm").mkdir(parents=True)
    for number in range(120):
        (tmp_path / "news" / "storm" / f"{number}.txt").write_text(f"Report {number}.")
    page = new_page(lead)
    page.goto(lead.url("documents"))
    dragged = {"items": [], "files": [str(tmp_path / "news")], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 300, "data": dragged})
    expect(page.locator("#chosen")).to_contain_text("Files chosen: 120")
    page.get_by_role("button", name="Upload").click()
    page.locator("#confirm").click()
    expect(page.locator("#counts")).to_contain_text("120 documents")
    assert project.topics.get().name == "storm"


def test_dragging_on_the_plot_queues_the_number_shown(queued, lead, new_page):
    page = new_page(lead)
    page.goto(lead.url("candidates"))
    page.locator(".plot").click(position={"x": 200, "y": 100})
    promised = int(page.get_by_label("Pairs to add").input_value())
    assert promised > 0
    page.get_by_role("button", name="Add to the queue").click()
    expect(page.locator("#queue")).to_contain_text(f"{30 + promised} pairs")


def test_a_job_that_ends_does_not_cancel_a_link_just_followed(queued, lead, new_page):
    job = Job.objects.create(kind="fill", title="Busy", subject=queued.job_subject, state="running")
    page = new_page(lead)
    refreshes, followed = Held(page), Held(page)
    page.route("**/people/", followed.add)
    page.route(
        "**/candidates/",
        lambda route: route.continue_() if route.request.is_navigation_request() else refreshes.add(route),
    )
    page.goto(lead.url("candidates"))
    refresh = refreshes.wait()
    Job.objects.filter(pk=job.pk).update(state="done")
    page.get_by_role("link", name="Invite annotators").click(no_wait_after=True)
    link = followed.wait()
    refresh.continue_()
    page.wait_for_timeout(1500)
    link.continue_()
    expect(page).to_have_url(re.compile("/people/$"))


def test_a_threshold_queues_the_number_shown_though_a_refit_came_between(queued, lead, ann, new_page):
    lead.submit("withdraw")
    lead.rank("adaptive")
    lead.select(count=40)
    page = new_page(lead)
    page.goto(lead.url("candidates"))
    page.get_by_label("Pairs to add").fill("10")
    page.locator("#threshold").fill(page.locator("#threshold").input_value())
    promised = int(page.get_by_label("Pairs to add").input_value())
    ann.judge(["not"] * 20)
    start_refit(queued, queued.rankings.current())
    run_ready_jobs()
    page.get_by_role("button", name="Add to the queue").click()
    expect(page.locator("#queue")).to_contain_text(f"{40 + promised} pairs")


def test_a_split_passage_comes_back_and_an_archived_project_takes_no_key(project, lead, ann, ben, new_page):
    upload_rewrites(lead)
    for person in (ann, ben):
        Two().submit(person)
    page = new_page(lead)
    page.on("dialog", lambda question: question.accept())
    page.goto(lead.url("project"))
    expect(page.locator("#next")).to_contain_text("1 document pair has yet to be finished")
    segment = project.segments.get(name="storm-original-2")
    page.goto(lead.url("recut", segment.pk))
    page.get_by_label("This segment").fill(segment.text.replace(", ", ",\n\n"))
    page.get_by_role("button", name="Split").click()
    expect(page.locator(".notice.success")).to_contain_text("New segments")
    page.get_by_role("link", name="Overview").click()
    expect(page.locator("#forecast")).to_contain_text("16 votes to go")

    lead.submit("archive-project", archived="yes")
    page.goto(lead.url("project-settings"))
    expect(page.get_by_role("button", name="Save")).to_be_disabled()
    page, posts = new_page(ann), []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    for address in (f"{ann.url('disputes')}?show=all", ann.url("compare", *Two("library").documents)):
        page.goto(address)
        expect(page.locator("#work")).to_be_visible()
        expect(page.locator('[data-label="not"]:visible, [data-action="none"]:visible')).to_have_count(0)
        for key in "nsf":
            page.keyboard.press(key)
        expect(page.locator("dialog[open]")).to_have_count(0)
    assert [url for url in posts if "suggestions" not in url] == []


def test_an_archived_project_offers_nothing_to_settle(queued, lead, ann, ben, new_page):
    ann.judge(["similar"])
    ben.judge(["not"])
    page = new_page(lead)
    offers = page.get_by_role("link", name=re.compile("^Settle"))
    for archived, count in ((False, 1), (True, 0)):
        set_archived(project=queued, archived=archived)
        for name in ("agreement", "pairs", "export"):
            page.goto(lead.url(name))
            expect(offers).to_have_count(count)


def test_training_data_takes_the_pairs_left_unlinked(lead, ann, ben, new_page):
    upload_rewrites(lead)
    two = Two()
    two.submit(ann), two.submit(ben)
    page = new_page(lead)
    page.goto(lead.url("agreement"))
    expect(page.locator(".kappa")).to_contain_text("These votes show no spread")
    page.goto(lead.url("export"))
    page.get_by_text("More formats").click()
    form = page.locator("form", has_text="Training data")
    form.get_by_label("Left unlinked side by side").select_option("all")
    with page.expect_download() as download:
        form.get_by_role("button").click()
    assert len(unzipped(download.value.path().read_bytes())["data/train.jsonl"].splitlines()) == 16

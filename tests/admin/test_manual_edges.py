import pytest

from apps.catalog.models import Dataset
from apps.events import services
from apps.lineage.models import ManualEdge
from tests.support.events import DB, job_event

LIST = "/admin/lineage/manualedge/"
FORM = {
    "source_namespace": DB,
    "source_name": "a",
    "target_namespace": DB,
    "target_name": "x",
    "note": "Copied by hand each quarter.",
    "valid_from_0": "2026-03-01",
    "valid_from_1": "00:00",
}


@pytest.fixture
def submit(admin_client, ingest, django_capture_on_commit_callbacks):
    ingest(job_event("read", 0, ["a", "b", "x"]))

    def post(path, data):
        with django_capture_on_commit_callbacks() as wake_ups:
            response = admin_client.post(LIST + path, data, follow=True)
        assert wake_ups
        services.drain()
        return response.text

    return post


def test_an_edge_follows_its_form(submit, api, admin_user):
    assert "Check the spelling" not in submit("add/", FORM)
    edge = ManualEdge.objects.get()
    assert (api.edges(), edge.author) == ({"a>x": "declared"}, admin_user.username)

    submit(f"{edge.pk}/change/", FORM | {"source_name": "b"})
    assert api.edges() == {"b>x": "declared"}

    submit(f"{edge.pk}/change/", FORM | {"valid_until_0": "2026-03-05", "valid_until_1": "00:00"})
    assert (api.edges(), api.edges(at="2026-03-02T00:00:00Z")) == ({}, {"a>x": "declared"})


@pytest.mark.parametrize("from_the_list", [False, True])
def test_deleting_removes_the_edge_and_its_history(submit, api, from_the_list):
    submit("add/", FORM)
    key = ManualEdge.objects.get().pk
    if from_the_list:
        submit("", {"action": "delete_selected", "_selected_action": key, "post": "yes"})
    else:
        submit(f"{key}/delete/", {"post": "yes"})
    assert api.edges(since="2026-01-01T00:00:00Z") == {}


def test_an_unknown_name_is_accepted_with_a_warning(submit, api):
    page = submit("add/", FORM | {"target_name": "<b>typo</b>"})
    assert "No event has named “&lt;b&gt;typo&lt;/b&gt;”" in page
    assert "<b>typo" not in page
    assert api.edges() == {"a><b>typo</b>": "declared"}


def test_an_end_before_the_start_is_refused(admin_client):
    page = admin_client.post(f"{LIST}add/", FORM | {"valid_until_0": "2026-02-01", "valid_until_1": "00:00"})
    assert "must be later" in page.text
    assert not ManualEdge.objects.exists()


def test_a_dataset_fills_in_its_end(admin_client, ingest):
    ingest(job_event("read", 0, ["a"]))
    form = admin_client.get(f"{LIST}add/", {"target": Dataset.objects.get().pk, "source": "no id"})
    initial = form.context["adminform"].form.initial
    assert (initial["target_namespace"], initial["target_name"]) == (DB, "a")
    assert "source_name" not in initial

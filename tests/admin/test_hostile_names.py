"""Every page of the admin, under a sub-path, with hostile text in every row."""

from html.parser import HTMLParser
from uuid import uuid4

import pytest
from django.contrib import admin
from django.db import models
from django.urls import reverse, set_script_prefix
from django.utils import timezone

from apps.catalog.models import Job
from apps.dolphinscheduler.models import Datasource
from apps.events.models import Event, Reject
from apps.lineage.models import Mark
from tests.support import hostile

BASE = "/tools/hw"


class Faults(HTMLParser):
    """What a name put into a page as markup, what the security policy would refuse, and links that stray."""

    def __init__(self, page):
        super().__init__()
        self.found = []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        is_inline = tag in ("script", "style") and not given.keys() & {"src", "nonce", "type"}
        is_active = any(name.startswith("on") or name in ("style", "data-hostile") for name in given)
        addresses = [given[name] for name in ("href", "src", "action", "formaction") if given.get(name)]
        if (
            is_inline
            or is_active
            or not all(each.startswith((f"{BASE}/", "../", "?", "#")) for each in addresses)
        ):
            self.found.append(self.get_starttag_text())


@pytest.fixture
def under_a_sub_path(settings):
    settings.FORCE_SCRIPT_NAME, settings.STATIC_URL = BASE, f"{BASE}/static/"
    set_script_prefix(BASE)
    yield
    set_script_prefix("/")


def enter(model, **given):
    """A row with the worst name in each text field that takes any text."""
    for field in model._meta.fields:
        if isinstance(field, models.CharField | models.TextField):
            text = field.choices[0][0] if field.choices else hostile.WORST[: field.max_length]
            given.setdefault(field.name, text)
        elif isinstance(field, models.UUIDField) and field.primary_key:
            given.setdefault(field.name, uuid4())
        elif isinstance(field, models.DateTimeField) and not field.null:
            given.setdefault(field.name, timezone.now())
    return model.objects.create(**given)


def test_every_list_and_detail_page_keeps_names_as_text(admin_client, ingest, api, under_a_sub_path):
    ingest(hostile.events(hostile.WORST))
    api.send({"producer": hostile.WORST, "eventTime": hostile.WORST})
    enter(Reject, event=Event.objects.first())
    enter(Mark, cause="owner", subject_id=Job.objects.first().id)
    enter(Datasource, is_datasource=True)

    def visit(name, *key, **query):
        page = admin_client.get(reverse(f"admin:{name}", args=key).removeprefix(BASE), query)
        assert page.status_code in (200, 403), name
        assert Faults(page.text).found == [], name
        return page

    visit("index")
    for model in admin.site._registry:
        name = f"{model._meta.app_label}_{model._meta.model_name}"
        if not visit(f"{name}_changelist").context["cl"].result_list or model._meta.app_label == "auth":
            enter(model)
        listing = visit(f"{name}_changelist")
        pages = [visit(f"{name}_change", row.pk) for row in listing.context["cl"].result_list]
        assert any("&lt;img src=x" in page.text for page in pages), name
        visit(f"{name}_changelist", q=hostile.WORST)
        visit(f"{name}_add")
        visit(f"{name}_delete", listing.context["cl"].result_list[0].pk)

"""Reads what a server says about itself."""

import secrets
from urllib.parse import urlsplit

import psycopg
import pytest
from prometheus_client.parser import text_string_to_metric_families


def samples(text):
    """A scrape as {"name{value,value}": number}, without the names' prefix, and labels in name order."""
    found = {}
    for family in text_string_to_metric_families(text):
        for sample in family.samples:
            labels = ",".join(value for _, value in sorted(sample.labels.items()))
            found[sample.name.removeprefix("headwater_") + (labels and f"{{{labels}}}")] = sample.value
    return found


def said(findings):
    """The doctor's findings as {check: "status: message advice"}."""
    return {each.check: f"{each.status}: {each.message} {each.advice or ''}".strip() for each in findings}


@pytest.fixture
def new_database(database_url):
    """Makes an empty database with the given options of CREATE DATABASE, and returns its URL."""
    address, names = urlsplit(database_url), []
    with psycopg.connect(database_url, autocommit=True) as cluster:

        def create(options=""):
            names.append(f"scratch_{secrets.token_hex(4)}")
            cluster.execute(f"CREATE DATABASE {names[-1]} {options}")
            return f"{address.scheme}://{address.netloc}/{names[-1]}?{address.query}".rstrip("?")

        yield create
        for name in names:
            cluster.execute(f"DROP DATABASE {name} WITH (FORCE)")

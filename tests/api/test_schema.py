"""schemathesis, in process: no server error, and no reply that departs from the schema.

CRUXMAP_TEST_EXAMPLES sets the number of requests to each operation, for a longer search.
"""

import os

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from cruxmap.accounts import tokens

EXAMPLES = int(os.environ.get("CRUXMAP_TEST_EXAMPLES", "3"))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def application(records):
    """The WSGI application, kept from closing the connection that holds the records.

    They are made first, because Django's test client puts the signals back after each request.
    """
    ends = (signals.request_started, signals.request_finished)
    for signal in ends:
        signal.disconnect(close_old_connections)
    yield get_wsgi_application()
    for signal in ends:
        signal.connect(close_old_connections)


def test_every_reply_is_as_the_schema_says(application, records, request):
    request.getfixturevalue("settings").OFFLINE = True
    headers = {"Authorization": f"Token {tokens.issue(tokens.owner(), 'schemathesis')}"}
    schema = schemathesis.openapi.from_wsgi("/api/v1/schema/", application, headers=headers)
    findings, answered = {}, set()
    for result in schema.get_all_operations():
        operation = result.ok()
        # Loading the example takes seconds, and neither it nor its reply has a field.
        if operation.path.endswith("/example/load/"):
            continue
        resource = operation.path.split("/")[3]
        real = {parameter.name: records[resource] for parameter in operation.path_parameters}
        try:
            statuses = _try(operation, real, headers)
        except (Exception, BaseExceptionGroup) as error:
            findings[operation.label] = f"{error!r} {getattr(error, '__notes__', '')}"
            continue
        if min(statuses) < 300:
            answered.add(resource)
    assert not findings, "\n\n".join(f"{label}: {found}" for label, found in findings.items())
    assert answered >= records.keys() - {"documents"}


def _try(operation, real, headers):
    statuses = []
    cases = operation.as_strategy(path_parameters=real)
    if EXAMPLES > 10:
        unsound = operation.as_strategy(generation_mode=schemathesis.GenerationMode.NEGATIVE)
        cases = st.one_of(cases, operation.as_strategy(), unsound)

    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(cases)
    def send(case):
        # Each request meets the same records, whatever the one before it withdrew.
        with transaction.atomic():
            response = case.call(headers=headers)
            transaction.set_rollback(True)
        statuses.append(response.status_code)
        case.validate_response(response, checks=CHECKS)

    send()
    return statuses

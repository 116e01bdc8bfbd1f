import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from app.main import create_app
from app.settings import Settings


@pytest.mark.slow
def test_no_request_gets_a_5xx_or_an_undescribed_answer(examples):
    app = create_app(Settings(db=examples.app.state.settings.db, allowed_hosts=["*"]))
    schema = schemathesis.openapi.from_asgi("/openapi.json", app)
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 15
    for operation in operations:

        @given(operation.as_strategy())
        @settings(max_examples=15, suppress_health_check=list(HealthCheck))
        def ask(case):
            case.call_and_validate(
                checks=[not_a_server_error, response_schema_conformance],
            )

        ask()

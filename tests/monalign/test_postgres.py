import pytest
from django.db import connection


@pytest.mark.postgres
@pytest.mark.skipif(connection.vendor != "postgresql", reason="Only PostgreSQL compiles queries.")
def test_jit_is_off_without_a_parameter_that_poolers_refuse(db):
    with connection.cursor() as cursor:
        cursor.execute("SHOW jit")
        assert cursor.fetchone() == ("off",)
    assert "options" not in connection.get_connection_params()

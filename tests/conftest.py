import os

import pytest
from hypothesis import HealthCheck, settings

from bingoprob.runtime.routes import checking_routes

os.environ.setdefault("MPLBACKEND", "Agg")

_COMMON = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **_COMMON)
settings.register_profile("thorough", max_examples=1000, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call():
    """A test fails unless some case of it takes each route that it forces."""
    with checking_routes():
        return (yield)

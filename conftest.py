import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "thorough",
    max_examples=100,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("quick", settings.get_profile("thorough"), max_examples=30)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    """Tests and the examples in docstrings write their files away from the checkout."""
    monkeypatch.chdir(tmp_path)

import pytest

from hardpoint import Host, MissionError


def test_settings_give_the_range_of_codes(tmp_path):
    (tmp_path / "mission.toml").write_text("[designations]\nlowest_code = 1588\nhighest_code = 1612")
    with Host.open(tmp_path, watch=False, persist=False) as host:
        assert [host.use("designations").next_code() for _ in range(3)] == [1588, 1611, 1612]


def test_an_empty_range_is_refused_at_its_line(tmp_path):
    (tmp_path / "mission.toml").write_text("[designations]\nlowest_code = 1711")
    with pytest.raises(MissionError, match=r"mission\.toml:2.*no code from 1711 to 1688"):
        Host.open(tmp_path, watch=False, persist=False)

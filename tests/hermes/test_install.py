"""`inkout hermes install`, and what `inkout doctor` makes of the result."""

import re
import sys

from tests.hermes.harness import HERMES, Hermes


def inkout(hermes, *arguments):
    return hermes.run(sys.executable, "-m", "inkout", *arguments)


def test_install_proves_itself_and_doctor_notices_when_the_plugin_is_off(network, tmp_path, provider, shared_service):
    hermes = Hermes(network, tmp_path, provider, shared_service.home, plugin=False)
    hermes.set("display.streaming", True)
    (other := hermes.home / "profiles/other").mkdir(parents=True)
    (hermes.home / "active_profile").write_text("other")
    shared_service.kill()

    installed = inkout(hermes, "hermes", "install", "--hermes", HERMES, "--profile", "default")

    assert installed.returncode == 0, installed.stdout
    assert re.search("(?s)Copied.*plugins.enabled.*display.streaming.*canary .* was masked", installed.stdout)
    assert "streaming: false" in (hermes.home / "config.yaml").read_text()
    assert not (other / "plugins").exists()
    assert shared_service.processes(), "the plugin has started the service"
    assert f"ok   Hermes plugin in {hermes.home}: active" in inkout(hermes, "doctor").stdout

    hermes.set("plugins.enabled", [])
    doctor = inkout(hermes, "doctor")
    assert doctor.returncode == 2
    assert re.search("FIX  Hermes plugin .*NOT active.*inkout hermes install", doctor.stdout)


def test_install_names_a_missing_hermes(network, tmp_path, provider):
    result = inkout(Hermes(network, tmp_path, provider, tmp_path, plugin=False), "hermes", "install", "--hermes", "nil")
    assert (result.returncode, "--hermes" in result.stdout) == (2, True)

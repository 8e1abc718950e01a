"""Real browsers, with their background networking off."""

import json
import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

from tests.support.commands import until

CHROMIUM, FIREFOX = shutil.which("chromium"), shutil.which("firefox-esr")
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
_QUIET_FIREFOX = {
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.shield.optoutstudies.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.newtabpage.enabled": False,
    "browser.region.network.url": "",
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
}


@contextmanager
def firefox(profile):
    """A function that sends a WebDriver command. Playwright cannot drive a stock Firefox, and
    Marionette needs no driver: each message is its length, a colon and JSON."""
    profile.mkdir()
    preferences = _QUIET_FIREFOX | {
        "browser.download.folderList": 2,
        "browser.download.dir": str(profile.parent),
    }
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    (profile / "user.js").write_text("".join(lines), encoding="utf-8")
    port = profile / "MarionetteActivePort"
    command = [FIREFOX, "--headless", "--offline", "--marionette", "--profile", profile]
    environment = os.environ | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: port.exists() and port.stat().st_size)
            with socket.create_connection(("127.0.0.1", int(port.read_bytes())), 60) as connection:
                yield _session(connection.makefile("rwb"))
        finally:
            process.terminate()


def _session(stream):
    def receive():
        length = b"".join(iter(lambda: stream.read(1) or b":", b":"))
        return json.loads(stream.read(int(length)))

    def send(name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        stream.write(b"%d:%s" % (len(message), message))
        stream.flush()
        _, _, error, result = receive()
        assert not error, error
        return result.get("value")

    receive()
    send("NewSession")
    send("SetTimeouts", implicit=30_000)
    return send

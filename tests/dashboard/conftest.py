import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from earbench.client import Client
from tests.dashboard.helpers import (
    CHROMIUM_FLAGS,
    FIREFOX_PREFERENCES,
    GO_TO,
    PATIENCE_S,
    Tab,
    environment_for,
)
from tests.dashboard.network import Network
from tests.dashboard.users import InChromium, InFirefox
from tests.servers import eventually


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """`earbench demo`, left running. Tests may add studies of their own to it."""
    folder = tmp_path_factory.mktemp("demo")
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            [sys.executable, "-m", "earbench", "demo", "--port", "0"],
            env=environment_for(folder / "home"),
            stdout=subprocess.PIPE,
            stderr=log,
            text=True,
        )
    with process:
        try:
            printed = ""
            while "listening at" not in printed:
                line = process.stdout.readline()
                assert line, (folder / "log").read_text()
                printed += line
            url = printed.split()[-1]
            with Client(url, retries=0) as client:
                yield SimpleNamespace(url=url, printed=printed, client=client, home=folder / "home")
        finally:
            process.terminate()


# Playwright leaves an event loop running in this thread, so no later test can call asyncio.run.
@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on the PATH")
    playwright.expect.set_options(timeout=1000 * PATIENCE_S)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="session")
def sound_device(tmp_path_factory):
    """The variables that lead to a private, silent device. Firefox plays nothing without one."""
    if not shutil.which("pulseaudio"):
        pytest.skip("needs pulseaudio on the PATH")
    folder = tmp_path_factory.mktemp("sound")
    socket = folder / "socket"
    modules = ["null-sink rate=48000", f"native-protocol-unix auth-anonymous=1 socket={socket}"]
    command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--disable-shm"]
    command += [f"--load=module-{module}" for module in modules]
    own = {"PATH": os.environ["PATH"], "HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    with subprocess.Popen(command, env=own, stderr=subprocess.DEVNULL) as process:
        try:
            eventually(socket.exists)
            yield {"PULSE_SERVER": f"unix:{socket}"}
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def firefox(sound_device):
    """A Selenium WebDriver, since Playwright drives only its own build of Firefox."""
    webdriver = pytest.importorskip("selenium.webdriver")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    geckodriver = shutil.which("geckodriver")
    if not (program and geckodriver):
        pytest.skip("needs firefox and geckodriver on the PATH")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    for name, value in FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    service = webdriver.FirefoxService(geckodriver, env=os.environ | sound_device)
    with webdriver.Firefox(options, service) as driver:
        driver.set_script_timeout(2 * PATIENCE_S)
        driver.set_window_size(1280, 1000)
        yield driver


@pytest.fixture
def open_tab(browser, start_server):
    """Opens tabs. The test fails if one logs an error or asks another origin for anything.

    It takes `start_server` so that tabs, which keep asking for news, close before servers stop.
    """
    tabs = []

    def open_one(origin, **options):
        tabs.append(Tab(browser, origin, **options))
        return tabs[-1]

    yield open_one
    for opened in tabs:
        opened.page.context.close()
    assert [fault for opened in tabs for fault in opened.faults] == []


@pytest.fixture(scope="session")
def kept_tab(browser, demo):
    return Tab(browser, demo.url)


@pytest.fixture
def tab(kept_tab):
    """The demo in Chromium. Tests take turns in one tab, since a page load costs most of a second.

    A test that leaves a listener or an init script behind needs a tab of its own: see `open_tab`.
    """
    yield kept_tab
    assert kept_tab.start_afresh() == []


@pytest.fixture(scope="session")
def demo_network(browser, demo):
    """It takes `browser` so that, with none, its tests skip before the demo starts."""
    with Network(demo.url) as network:
        yield network


@pytest.fixture(scope="session")
def chromium_user(browser, demo_network):
    return InChromium(demo_network, Tab(browser, demo_network.url))


@pytest.fixture(params=["chromium", "firefox"])
def user(request, demo_network):
    """The demo in each browser. The test fails if a page throws an error."""
    if request.param == "firefox":
        user = InFirefox(demo_network, request.getfixturevalue("firefox"))
    else:
        user = request.getfixturevalue("chromium_user")
    demo_network.requests.clear()
    yield user
    user.value_of(f"({GO_TO})('#/nowhere')")
    assert user.value_of("(takeRecording(), faults.splice(0))") == []

"""Chromium and Firefox through WebDriver, and a running `exeunt open`, as a user meets them."""

import contextlib
import os
import shutil
import signal
import subprocess
import time

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE = 30
WATCH_ERRORS = """window.errors = [];
for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"])
    addEventListener(kind, (event) => errors.push(`${kind} ${event.message ?? event.reason ?? event.blockedURI}`));"""


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["--headless", "--disable-gpu", "--no-first-run", *QUIET]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def until(condition, what):
    """Asks again while the page is changing under the question."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with contextlib.suppress(WebDriverException):
            if result := condition():
                return result
        time.sleep(0.03)
    raise AssertionError(what() if callable(what) else what)


class Page:
    def __init__(self, browser, exeunt, folder):
        self.browser, self.exeunt, self.folder = browser, exeunt, folder

    def run(self, *words):
        """The command line, in the same folder."""
        return subprocess.run([self.exeunt, *words], cwd=self.folder, capture_output=True, text=True, check=False)

    @contextlib.contextmanager
    def opening(self, *words):
        command = [self.exeunt, "open", *words, "--no-browser"]
        server = subprocess.Popen(
            command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        try:
            self.visit(server.stdout.readline().strip())
            self.settle()
            yield server
            assert self.script("return errors") == []
        finally:
            self.browser.get("about:blank")
            server.send_signal(signal.SIGKILL)
            server.wait()

    def visit(self, address):
        self.browser.get(address)
        self.script(WATCH_ERRORS)

    def script(self, source, *arguments):
        return self.browser.execute_script(source, *arguments)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return until(lambda: self.all(selector), f"there is no {selector}")[0]

    def text(self, selector):
        return self.script("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def expect(self, selector, words):
        until(
            lambda: words in self.text(selector),
            lambda: f"no {words!r} in {self.text(selector)!r}: {self.text('#alerts')}",
        )

    def settle(self):
        self.one("body[aria-busy=false]")

    @contextlib.contextmanager
    def changing(self):
        """Waits until the file's text is another, and has been answered."""
        before = self.text("textarea")
        yield
        until(lambda: self.text("textarea") != before, lambda: f"nothing has changed: {self.text('#alerts')}")
        self.settle()

    def press(self, text, within="body"):
        find = (
            "return [...document.querySelectorAll(arguments[0])].find((one) => one.textContent.includes(arguments[1]))"
        )
        until(lambda: self.script(find, f"{within} :is(button, summary)", text), f"there is no button {text}").click()

    def fill(self, name, value, within="aside"):
        field = self.one(f'{within} [name="{name}"]')
        field.send_keys(Keys.CONTROL, "a")
        field.send_keys(str(value), Keys.ENTER)

    def choose(self, name, text, within="body"):
        Select(self.one(f'{within} [name="{name}"]')).select_by_visible_text(text)

    def keys(self, *keys, holding=None):
        chain = ActionChains(self.browser)
        if holding:
            chain.key_down(holding).send_keys(*keys).key_up(holding).perform()
        else:
            chain.send_keys(*keys).perform()

    def box(self, selector):
        return self.script("return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    def cell(self, x, y):
        """Where the middle of a cell of a map with one floor is on the screen."""
        source = "return new DOMPoint(...arguments).matrixTransform(document.querySelector('#scene').getScreenCTM())"
        point = self.script(f"{source}.toJSON()", x + 0.5, y + 0.5)
        return point["x"], point["y"]

    def pointer(self, first, *others):
        """A click, or a drag through some points of the screen."""
        actions = ActionBuilder(self.browser, duration=0)
        actions.pointer_action.move_to_location(*map(round, first)).pointer_down()
        for point in others:
            actions.pointer_action.move_to_location(*map(round, point))
        actions.pointer_action.pointer_up()
        actions.perform()

    def save(self):
        self.keys("s", holding=Keys.CONTROL)
        self.expect("#save", "Saved")
        self.settle()

    def assert_same_answer(self):
        """The command that the page names prints its headline."""
        printed = self.run(*self.text("#command").split()[1:]).stdout
        assert self.text("#headline") in printed.splitlines()[0], (self.text("#headline"), printed)

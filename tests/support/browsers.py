"""Chromium and Firefox behind the same few methods, so that one test drives both.

Playwright cannot drive a stock Firefox, so Selenium does.
"""

import base64
import os
import shutil
from contextlib import contextmanager

import pytest

A4_IN_CM = 21.0, 29.7


def program(name):
    found = shutil.which(name)
    if found is None:
        if os.environ.get("CI"):
            pytest.fail(f"{name} is not on PATH, and CI must run the tests that need it")
        pytest.skip(f"{name} is not on PATH")
    return found


@contextmanager
def chromium():
    path = program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class ChromiumTab:
    def __init__(self, page):
        self.go, self.reload, self.back = page.goto, page.reload, page.go_back
        self.click, self.choose, self.value = page.click, page.select_option, page.evaluate
        self.press, self.type = page.keyboard.press, page.keyboard.type
        self._page = page

    def pdf(self):
        return self._page.pdf(format="A4")


class FirefoxTab:
    def __init__(self, driver):
        self.go, self.reload, self.back = driver.get, driver.refresh, driver.back
        self.driver = driver

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def choose(self, selector, value):
        self.click(f"{selector} option[value='{value}']")

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def press(self, chord):
        from selenium.webdriver import Keys

        self.type("".join(getattr(Keys, key.upper(), key) for key in chord.split("+")))

    def type(self, text):
        self.driver.switch_to.active_element.send_keys(text)

    def pdf(self):
        from selenium.webdriver.common.print_page_options import PrintOptions

        options = PrintOptions()
        options.page_width, options.page_height = A4_IN_CM
        return base64.b64decode(self.driver.print_page(options))


@contextmanager
def chromium_tab():
    with chromium() as browser:
        yield ChromiumTab(browser.new_context(offline=True).new_page())


@contextmanager
def firefox_tab():
    firefox, geckodriver = program("firefox-esr"), program("geckodriver")
    from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

    options = FirefoxOptions()
    options.binary_location = firefox
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", value=True)
    # Given both programs, Selenium downloads nothing.
    with Firefox(options, FirefoxService(geckodriver)) as driver:
        yield FirefoxTab(driver)

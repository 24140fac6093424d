"""The report as one HTML file."""

from pytest_soclab.reports.html.page import html_report

__all__ = ["html_report"]

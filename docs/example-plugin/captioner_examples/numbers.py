"""A metric: how many of the reference's numbers are in the output."""

import re

from captioner.extension import MeanMetric, MetricSpec, hookimpl


class Numbers(MeanMetric):
    def rate(self, hypothesis, reference):
        wanted, found = (set(re.findall(r"\d+", text)) for text in (reference, hypothesis))
        return 100 * len(wanted & found) / len(wanted) if wanted else None


@hookimpl
def captioner_metrics():
    yield MetricSpec(name="numbers", summary="Numbers that came through", licence="MIT", load=lambda setup: Numbers())

"""A synthetic stand-in for the language models. Put your provider's client in its place."""

import random

MEAN_BILLS = {"small": 0.00004, "medium": 0.0005, "large": 0.004}


class RefusedError(Exception):
    """The provider turned the request down, and charged nothing."""


def ask(model: str, prompt: str) -> tuple[str, float]:
    """Gives the model's answer, and the bill in dollars."""
    if not prompt:
        raise RefusedError("the prompt is empty")
    return f"{model} has read {prompt!r}", MEAN_BILLS[model] * random.uniform(0.2, 1.8)

"""In-context distillation: a few rows that stand for a large table."""

from . import _torch_check  # noqa: F401 - It must come before the compiled part is loaded.
from ._built import VERSION as __version__
from ._classifier import DistilledClassifier
from ._exports import load, merge
from ._network import Network
from ._regressor import DistilledRegressor

__all__ = ["DistilledClassifier", "DistilledRegressor", "Network", "__version__", "load", "merge"]

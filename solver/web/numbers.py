"""Numbers as JSON can hold them."""

from typing import Any

import numpy as np


def listed(numbers: Any) -> Any:
    """Nested lists, with None for what is not defined."""
    return np.where(np.isfinite(numbers), numbers, np.array(None)).tolist()

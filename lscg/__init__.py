"""Large-Scale Constraint Generation.

Only the names in `__all__` are public. Every submodule is internal and may change.
"""

__all__: list[str] = []

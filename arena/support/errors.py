"""The one exception that users are meant to see."""

OLD_PROCESSOR = "Missing required CPU features"  # how polars' warning begins


class InputError(ValueError):
    """Bad usage or input. The message names the cause and, where there is one, the way out."""

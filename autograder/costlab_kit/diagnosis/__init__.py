"""Why a function failed. Nothing here changes a score."""

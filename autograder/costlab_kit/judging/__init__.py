"""Whether a function is right: values, cases, calls within limits, and the verdict."""

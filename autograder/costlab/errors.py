class CostlabError(Exception):
    """A request that can't be carried out, with a message meant for the user."""

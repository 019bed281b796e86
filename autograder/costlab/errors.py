class CostlabError(Exception):
    """A request that can't be carried out. Each argument is a reason, meant for the user."""

    def __str__(self) -> str:
        return " ".join(self.args)
